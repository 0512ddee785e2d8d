// Passes as OpenGL programs. For a driver that takes no SPIR-V, it goes back to GLSL through
// SPIRV-Cross, which works from OpenGL 3.3 on.
#pragma once

#include "objects.hpp"

#include "afterglow/render/plugin.hpp"

namespace afterglow::render::gl {

/// Buffers and inputs are on the texture unit of their binding's number. Unit 0 is for set-up.
struct CompiledProgram {
    CompiledProgram(List<Pass> source, const Device& device);

    ProgramPlan plan;
    std::vector<Object<Kind::program>> shaders; ///< One for each pass.
};

} // namespace afterglow::render::gl
