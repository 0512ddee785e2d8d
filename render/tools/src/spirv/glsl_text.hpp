// The last step of a pass. For OpenGL, SPIRV-Cross turns it back into GLSL.
#pragma once

#include "spirv/module.hpp"
#include "wiring/compiled_shader.hpp"

namespace afterglow::render {

/// Sets `pass.spirv` or `pass.glsl`. Throws an Error if the language lacks something that is used.
void set_code(OwnedPass& pass, SpirvModule module, Form form);

} // namespace afterglow::render
