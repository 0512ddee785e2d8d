// Verified bytecode to the IR. This is where small functions are inlined, short loops unrolled and
// the budget charged, so no later stage can change the tick on which the budget runs out.
#pragma once

#include "afterglow/vm/program.hpp"
#include "ir/module.hpp"

namespace afterglow::vm::lower {

ir::Module lower_program(const Program& program, const Host& host);

} // namespace afterglow::vm::lower
