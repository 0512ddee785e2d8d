// Fixes the order of a shader's arithmetic. Drivers each choose their own, and the hashes that
// shaders make noise with blow a difference in the last bit up into another picture.
#pragma once

#include "spirv/module.hpp"

namespace afterglow::render {

/// Writes out dot products and a matrix's product with a vector, and forbids drivers to fuse or
/// reorder anything.
void fix_order_of_arithmetic(SpirvModule& module);

} // namespace afterglow::render
