// The short names under which the checker writes bytecode.
#pragma once

#include "bytecode/emit.hpp"

namespace afterglow::vm::check {

namespace emit = bytecode::emit;
using bytecode::Block;
using bytecode::Expression;
using bytecode::Op;
using bytecode::Statement;
using bytecode::StatementKind;

} // namespace afterglow::vm::check
