// Checks that a function of the IR keeps every rule that the passes and the back ends rely on.
#pragma once

#include "ir/module.hpp"

namespace afterglow::vm::inspect {

/// Throws a std::logic_error that states the first rule which `function` breaks, and where.
void verify_function(const ir::Module& module, const ir::Function& function);

} // namespace afterglow::vm::inspect
