// The IR as text.
#pragma once

#include "afterglow/vm/program.hpp"
#include "ir/module.hpp"

namespace afterglow::vm::inspect {

std::string_view opcode_name(ir::Opcode opcode);

/// The function's blocks, in order, with a line for each instruction.
std::string dump(const Program& program, const Host& host, const ir::Module& module,
                 const ir::Function& function);

} // namespace afterglow::vm::inspect
