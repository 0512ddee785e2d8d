// Writes into the layout which cells hold strings, scenes or assets.
#pragma once

#include "check/infer/infer.hpp"

namespace afterglow::vm::check {

/// The meaning of a cell that may hold `set`. Also notes in `types` that a cell holds scenes.
Meaning record_meaning(Types& types, Holds set);

/// For all the state that the script declares. Reports each saved cell that may hold both names and
/// numbers, or two kinds of name, since its save could come to mean something else.
void set_meanings(const Resolved& script, Types& types, syntax::Reporter& reporter);

} // namespace afterglow::vm::check
