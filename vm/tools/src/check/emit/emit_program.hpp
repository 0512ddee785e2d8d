// Stage 4: writes bytecode.
//
// In:  the resolved tree and its Types, in which there was no error.
// Out: the code of each body that can be reached, not yet verified. The layout gains hidden cells.
//
// It hands each sequence and each `every` to stage 3 as it comes to them. Functions, literals and
// hidden cells are numbered in the order in which they are met, with a function's body met at its
// first call. State hashes and old saves depend on that order.
#pragma once

#include "check/infer/infer.hpp"

namespace afterglow::vm::check {

bytecode::Code emit_program(const Resolved& script, Types& types, syntax::Reporter& reporter);

} // namespace afterglow::vm::check
