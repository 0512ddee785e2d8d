// The part of the uniform block that follows from what a shader names. See pass.glsl.
#pragma once

#include "wiring/compiled_shader.hpp"

namespace afterglow::render {

/// How many vectors of 16 bytes come before it.
inline constexpr std::size_t fixed_uniform_vectors = 9;

/// Of the whole block.
std::size_t uniform_vectors(const Needs& needs);

/// The GLSL for `ag_array_N`, `ag_pool_N` and `ag_values_N`.
std::string uniform_definitions(const Needs& needs, const Device& device);

} // namespace afterglow::render
