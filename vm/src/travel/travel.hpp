// Decides which stores to a traced field, such as `s.x`, are travel and which place the item. This
// is the only place that does, and the rule is:
//
//     A position that is the item's own plus a step is travel, unless it has wrapped.
//     Any other position places the item.
//
// It has wrapped if `wrap` or `%` changed it, or if a step under an `if` took it over the bound
// that the `if` tested. One that such an `if` pulls back along the way it came has travelled that
// far.
//
// Whether a value has wrapped is known only as the code runs. So beside each value that is on its
// way to a position goes its *start*: the trace that it was reckoned from, or NaN once it has
// wrapped or been replaced. A store travels if that start is still the field's trace.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

#include <functional>

namespace afterglow::vm::travel {

struct Options {
    /// If given, only the stores for which it holds are marked anew, and no locals.
    std::function<bool(const bytecode::Statement& store)> decides;
    /// Told of each store that may hide a wrap where the rule cannot see it, and the field's name.
    /// Such a store is made to place the item if it moves it.
    std::function<void(Place, const std::string& field)> in_doubt;
};

/// Sets Statement::travels, and adds the code that the rule needs. `code` must have been verified,
/// and must be again if this returns true.
bool mark_travel(bytecode::Code& code, const Layout& layout, const Host& host,
                 const Options& options);

} // namespace afterglow::vm::travel
