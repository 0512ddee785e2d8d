// What the keyboard, the mouse and gamepads tell the player.
#pragma once

#include "afterglow/core/input.hpp"

#include <variant>

namespace afterglow::player {

struct ButtonEvent {
    Button button = 0;
    bool held = false;
    bool repeat = false;
    bool shift = false;
    bool alt = false;
};
struct CharacterEvent {
    char32_t character = 0;
};
/// In pixels, from the top left corner.
struct PointerEvent {
    float x = 0;
    float y = 0;
};
struct WheelEvent {
    float notches = 0;
};
/// The window needs drawing again, as when it is resized or uncovered.
struct DamageEvent {};
using Event = std::variant<ButtonEvent, CharacterEvent, PointerEvent, WheelEvent, DamageEvent>;

/// One gamepad, as it reports itself.
struct GamepadReading {
    std::array<bool, 16> buttons{}; ///< From PAD_A on. The two triggers are left out.
    std::array<float, 2> stick{};   ///< With y up.
    std::array<float, 2> aim{};
    std::array<float, 2> triggers{}; ///< From 0 to 1.
};

} // namespace afterglow::player
