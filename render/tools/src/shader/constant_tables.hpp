// Moves long arrays that never change into a buffer. Left in the code, such a font or bitmap is
// copied for every pixel, and a software driver takes seconds to minutes to compile it.
#pragma once

#include "shader/spirv_module.hpp"

namespace afterglow::render {

/// Of the buffer, which follows those of afterglow.glsl.
inline constexpr std::uint32_t tables_binding = 4;

/// Appends to `words`, which the buffer is to hold. Indices must have been clamped.
void move_tables_to_buffer(SpirvModule& module, std::vector<std::uint32_t>& words);

} // namespace afterglow::render
