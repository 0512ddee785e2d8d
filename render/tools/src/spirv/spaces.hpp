// Tells `fill` and its kin which space a distance is in, so that they can use that space's pixel.
//
// Derivatives cannot: they are undefined in `each` and in branches, and wrong wherever a distance
// jumps or folds. So this is taint tracking. `screen_point` and `game_point` mark their results,
// and arithmetic, variables and calls hand the marks on. Each value between a mark and a question
// gets a shadow that holds its marks as bits, and
//
//     vec2 p = screen_point(f);                  p_marks = screen;
//     float d = length(p) - .5;                  d_marks = p_marks;
//     ag_is_on_screen(d)              becomes    d_marks == screen
//
// The shadows follow the shader's own branches and calls, so one function can serve both spaces.
// They are made of constants, which the driver's compiler folds as it inlines the calls.
#pragma once

#include "spirv/module.hpp"

namespace afterglow::render {

/// Leaves the module as it is if nothing from screen space can reach a question.
void track_spaces(SpirvModule& module);

} // namespace afterglow::render
