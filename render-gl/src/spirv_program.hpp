// Gives a pass to the driver as SPIR-V. A driver that also has Vulkan then reads it with the same
// front end, and so agrees on what GLSL leaves open, such as NaN and the last bit of `asin`.
#pragma once

#include "objects.hpp"

#include <optional>

namespace afterglow::render::gl {

/// Empty if the driver lacks ARB_gl_spirv or refuses the shader.
std::optional<Object<Kind::program>> link_spirv(List<std::uint32_t> fragment, bool flat_uniforms);

} // namespace afterglow::render::gl
