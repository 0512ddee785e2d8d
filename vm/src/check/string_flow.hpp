// Follows strings through a whole program. When it runs, a string is a number like any other, and a
// literal has one set of values; this pass finds where either would show the wrong thing.
#pragma once

#include "check/compilation.hpp"

namespace afterglow::vm::check {

/// Makes text of each number that the host would take for a string, and reports the literals with
/// values that are stored in several places. The code must have been verified. Returns whether it
/// changed any.
bool follow_strings(Compilation& compilation);

} // namespace afterglow::vm::check
