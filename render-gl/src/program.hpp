// Passes as OpenGL programs.
#pragma once

#include "objects.hpp"

namespace afterglow::render::gl {

/// Each input is on the texture unit of its number. The uniform block keeps the default binding, 0.
struct CompiledProgram {
    CompiledProgram(List<Pass> source, const Driver& driver);

    ProgramPlan plan;
    std::vector<Object<Kind::program>> shaders; ///< One for each pass.
};

} // namespace afterglow::render::gl
