// What the passes need to know of loads and stores.
#pragma once

#include "ir/flow.hpp"
#include "ir/module.hpp"

namespace afterglow::vm::optimize {

/// Whether two indexes into one region may be equal.
bool may_coincide(const ir::Function& function, ir::Value a, ir::Value b);

/// What each of the flow's loops may write.
std::vector<ir::RegionSet> writes_of_loops(const ir::Module& module, const ir::Function& function,
                                           const ir::Flow& flow);

/// An index that lies in `region` even where `index` has not been checked, computed in `block`.
ir::Value clamped_index(const ir::Region& region, ir::Function& function, ir::BlockId block,
                        ir::Value index);

} // namespace afterglow::vm::optimize
