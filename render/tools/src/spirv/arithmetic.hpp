// Gives a shader's arithmetic one result on every driver.
//
// - Drivers each choose an order for a sum, and the hashes that shaders make noise with blow a
//   difference in the last bit up into another picture. So dot products and products of matrices
//   are written out, and drivers are forbidden to fuse or reorder anything.
// - A float divided by zero is infinite, as on a GPU. Where llvmpipe can tell that a divisor is
//   zero, as in the first turn of an unrolled loop, it would leave all that follows undefined.
// - GLSL leaves `%` of a negative number open. By a power of two it keeps the low bits, so that
//   -3 % 4 is 1, and by any other number it is C's remainder, so that -3 % 7 is -3.
#pragma once

#include "spirv/module.hpp"

namespace afterglow::render {

void define_arithmetic(SpirvModule& module);

} // namespace afterglow::render
