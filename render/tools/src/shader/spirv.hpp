// The last step of a pass: GLSL to SPIR-V, in which no index can leave its array.
#pragma once

#include "shader/linker.hpp"

namespace afterglow::render {

/// For GLSL of the engine's own. Throws an Error if it is wrong.
std::vector<std::uint32_t> compile_plain_glsl(const std::string& text, Stage stage);

/// Empty if it added errors.
std::vector<std::uint32_t> compile_to_spirv(const LinkedPass& pass, Compilation& compilation);

} // namespace afterglow::render
