// `clear` hands a pool's slots out again at once. Core forgets the items that cells remember; this
// pass covers what core cannot see, the loops and locals of the functions that are running.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"
#include "syntax/reporter.hpp"

namespace afterglow::vm::check {

/// Adds code, only where a `clear` can be reached, so that clearing a pool inside a loop over it
/// is a fault, and a local that held one of its items holds a stale one. `code` must have been
/// verified. Returns whether it changed anything.
bool guard_clears(bytecode::Code& code, Layout& layout, const Host& host,
                  syntax::Reporter& reporter);

} // namespace afterglow::vm::check
