// Emits a run of groups, from where a loop stands until its end or until a group bails out.
#pragma once

#include "ir/builder.hpp"
#include "widen/plan.hpp"

namespace afterglow::vm::widen {

/// A local for each of some phis of the scalar loop's header.
using Locals = std::unordered_map<Value, std::uint32_t>;

/// `locals` hold what the loop carries, before the run and after it. Returns how many turns were
/// done. The code goes to `scalar` if it cannot begin.
Value emit_wide_run(const Plan& plan, ir::Builder& builder, const Locals& locals,
                    ir::Label& scalar);

} // namespace afterglow::vm::widen
