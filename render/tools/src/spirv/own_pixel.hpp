// Finds the calls that provably ask about the pixel that is being drawn, and makes them cheaper:
//
//     previous(fragCoord)                      fetches one texel, and does not filter four
//     each(pool, item, game_point(fragCoord))  takes its tile from the pixel, so that tiles need
//                                              to list only the items that reach a pixel's centre
//
// The proof ignores the order in which things happen. A variable or a parameter stands for the
// pixel only if all that is ever stored in it, or passed to it, does.
#pragma once

#include "spirv/module.hpp"
#include "wiring/compiled_shader.hpp"

namespace afterglow::render {

/// Clears PoolNeed::at_pixel for each kind of loop that may ask about another point.
void use_own_pixel(SpirvModule& module, std::span<PoolNeed> pools);

} // namespace afterglow::render
