// Brings a function into SSA form, and keeps it tidy there.
#pragma once

#include "ir/function.hpp"

namespace afterglow::vm::ir {

/// Turns get_local and set_local into phis, and sweeps. A local that was never set is 0.
void build_ssa(Function& function);

/// Removes unreachable blocks, copies, phis with one input, and values that nothing needs.
void sweep(Function& function);

} // namespace afterglow::vm::ir
