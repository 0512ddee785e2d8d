// Writes a call out in the function that makes it, so that a position can be followed through it.
#pragma once

#include "bytecode/code.hpp"

namespace afterglow::vm::travel {

/// Statements that do what `call` of `callee` does, and store its result in the local `result`.
/// The callee's locals are added to `caller`.
bytecode::Block inline_call(bytecode::Expression call, const bytecode::Function& callee,
                            bytecode::Function& caller, std::uint32_t result);

} // namespace afterglow::vm::travel
