// Gives division one meaning on every driver.
//
// A float divided by zero is infinite, as on a GPU. Where llvmpipe can tell that a divisor is zero,
// as in the first turn of an unrolled loop, it would leave all that follows from it undefined.
//
// GLSL leaves `%` of a negative number open, and Mesa's OpenGL takes it for a huge positive one. It
// becomes C's remainder, but for a constant power of two, which drivers turn into a mask.
#pragma once

#include "spirv/module.hpp"

namespace afterglow::render {

void define_division(SpirvModule& module);

} // namespace afterglow::render
