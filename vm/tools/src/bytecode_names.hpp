// The short names under which the tools read and write bytecode.
#pragma once

#include "bytecode/emit.hpp"

namespace afterglow::vm {

namespace emit = bytecode::emit;
using bytecode::Block;
using bytecode::Expression;
using bytecode::Op;
using bytecode::Statement;
using bytecode::StatementKind;

} // namespace afterglow::vm
