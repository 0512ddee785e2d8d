// Runs the IR on any processor.
#pragma once

#include "interpreter/steps.hpp"
#include "runtime/runtime.hpp"

namespace afterglow::vm::interpreter {

/// The module must have been built for no Target. `runtime` must outlive the result.
std::unique_ptr<runtime::Executable> translate(const ir::Module& module, runtime::Runtime& runtime);

/// Runs the function that begins at `first_step`. Returns false if it stopped the tick.
bool execute(const Code& code, std::uint32_t first_step, runtime::Runtime& runtime, State& game);

} // namespace afterglow::vm::interpreter
