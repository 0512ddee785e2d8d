// Decides which stores to a traced field, such as `s.x`, are travel and which place the item.
//
// A value that follows from the field's own is travel, also by way of locals. Where a wrap may have
// come into it, the length of the step tells the two apart when the store runs.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

namespace afterglow::vm::check {

/// `code` must have been verified, and `layout` have its traces. Returns whether it added code.
bool mark_travel(bytecode::Code& code, const Layout& layout, const Host& host);

} // namespace afterglow::vm::check
