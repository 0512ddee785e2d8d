// `%`, `fract` and `wrap`, which bring a position round by whole turns.
#pragma once

#include "travel/bounds.hpp"

namespace afterglow::vm::travel {

bool is_wrapping(Op op);

/// The whole turns that the script itself adds before it takes them off again, as the one in
/// `(s.x + d + width) % width`.
Expression added_turns(const Expression& wrapping);

/// Whether `wrapping`, which gives `result`, takes off no other turns than those.
Expression stays_in_its_turn(const Expression& wrapping, const Expression& result,
                             const Expression& added);

/// Whether a step rounds the position itself, as `width * round(s.x / width)` does.
bool rounds_position(const Expression& step, const Coordinates& wanted, const Positions& positions,
                     const Bounds& bounds);

} // namespace afterglow::vm::travel
