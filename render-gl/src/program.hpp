// Passes as OpenGL programs. Their SPIR-V always goes back to GLSL through SPIRV-Cross: that works
// from OpenGL 3.3 on, while ARB_gl_spirv would be a second path that takes another dialect.
#pragma once

#include "objects.hpp"

namespace afterglow::render::gl {

/// Buffers and inputs are on the texture unit of their binding's number. Unit 0 is for set-up.
struct CompiledProgram {
    explicit CompiledProgram(List<Pass> source);

    ProgramPlan plan;
    std::vector<Object<Kind::program>> shaders; ///< One for each pass.
};

} // namespace afterglow::render::gl
