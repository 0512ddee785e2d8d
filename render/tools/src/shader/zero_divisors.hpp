// Division by zero gives infinity, as on a GPU. Where llvmpipe can tell that a divisor is zero, as
// in the first turn of an unrolled loop, it leaves the quotient and all that follows from it
// undefined.
#pragma once

#include "shader/spirv_module.hpp"

namespace afterglow::render {

void define_division_by_zero(SpirvModule& module);

} // namespace afterglow::render
