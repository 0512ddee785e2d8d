// The keys as Shadertoy's keyboard channel shows them.
#pragma once

#include "afterglow/core/input.hpp"

#include <bitset>

namespace afterglow::render {

struct Keyboard {
    using Keys = std::bitset<256>; ///< By JavaScript's `keyCode`.

    Keys held;
    Keys pressed; ///< Since the last picture.
    Keys toggled; ///< Pressed an odd number of times.

    /// Takes in the buttons of one tick.
    void watch(const afterglow::Input& input);
    bool operator==(const Keyboard&) const = default;
};

} // namespace afterglow::render
