// GLSL to SPIR-V, through shaderc.
#pragma once

#include "compiler/linker.hpp"
#include "spirv/module.hpp"

namespace afterglow::render {

/// For GLSL of the engine's own. Throws an Error if it is wrong.
SpirvModule compile_plain_glsl(const std::string& text, Form form);

/// Empty if it added errors.
std::optional<SpirvModule> compile_to_spirv(const LinkedPass& pass, Form form,
                                            Compilation& compilation);

/// Keeps every index inside its array, and drops the functions and variables that nothing uses.
void clamp_indices_and_prune(SpirvModule& module, const glsl::Sources& sources);

} // namespace afterglow::render
