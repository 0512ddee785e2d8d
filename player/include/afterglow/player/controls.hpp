// From keys, the mouse and gamepads to the input of a tick, by the user's key bindings.
#pragma once

#include "afterglow/player/events.hpp"
#include "afterglow/render/frame.hpp"

#include <span>

namespace afterglow::player {

struct KeyBindings {
    /// The buttons of each action, from action_left on.
    std::array<std::bitset<button_count>, action_back - action_left + 1> actions;
    float dead_zone = 0.2F;
};

KeyBindings default_key_bindings();
/// Lines such as `FIRE = KEY_J PAD_A` replace what `bindings` had for that action. Throws an Error
/// with the place of a mistake.
KeyBindings read_key_bindings(std::string bytes, std::string_view file, KeyBindings bindings);

class Controls {
public:
    explicit Controls(const KeyBindings& bindings) : bindings_(bindings) {}

    void handle(const Event& event, const render::Rectangle& viewport);
    /// Several pads act as one. With none, all that a pad held is let go.
    void set_gamepads(std::span<const GamepadReading> pads);
    /// For a renderer with a display of its own: the names of all keys held, between spaces.
    void set_keys(std::string_view names);

    Input next_input(const Input& previous);
    void drop_taps();

private:
    void set(Button button, bool held);
    std::array<float, 2> outside_dead_zone(std::array<float, 2> stick) const;

    KeyBindings bindings_;
    std::bitset<button_count> held_;
    InputQueue queue_;
};

} // namespace afterglow::player
