// Writes into the layout which cells hold strings, scenes or assets.
#pragma once

#include "check/compilation.hpp"

namespace afterglow::vm::check {

/// The pass must have ended. Reports each saved cell that may hold both names and numbers, or two
/// kinds of name, since its save could come to mean something else.
void set_meanings(Compilation& compilation);

} // namespace afterglow::vm::check
