// Decides which stores to a traced field, such as `s.x`, are travel and which place the item. This
// is the only place that does, and the rule is:
//
//     A position that is the item's own plus a step is travel, unless it has wrapped.
//     Any other position places the item.
//
// It has wrapped if `wrap` or `%` took it round, or if a step took it back over a bound that an
// `if` had just tested. A step is not back if it is scaled by `dt`, or if nothing else can have
// taken the item over that bound. An item that such an `if` pulls back along its way has travelled
// that far.
//
// Whether a value has wrapped is known only as the code runs. So beside each value that is on its
// way to a position goes its *start*: the trace that it was reckoned from, or NaN once it has
// wrapped or been replaced. A store travels if that start is still the field's trace.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"
#include "syntax/reporter.hpp"

namespace afterglow::vm::travel {

/// Sets Statement::travels, and adds the code that the rule needs. `code` must have been verified,
/// and must be again if this returns true.
bool mark_travel(bytecode::Code& code, const Layout& layout, const Host& host,
                 syntax::Reporter& reporter);

} // namespace afterglow::vm::travel
