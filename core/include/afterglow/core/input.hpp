// What a player is doing, as one tick sees it, and the changes that lead from tick to tick.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow {

/// An action, a physical key, or a button of the mouse or the gamepad. Bytecode stores these
/// numbers, so they never change. Keys have their Windows virtual-key codes on a US layout.
using Button = std::uint8_t;
inline constexpr std::size_t button_count = 256;

enum Action : Button {
    action_left = 240,
    action_right,
    action_up,
    action_down,
    action_fire,
    action_alt,
    action_start,
    action_back,
};

/// The buttons that the engine itself has a use for.
enum KnownButton : Button {
    mouse_left = 1,
    mouse_right = 2,
    mouse_middle = 4,
    key_backspace = 8,
    key_tab = 9,
    key_enter = 13,
    key_escape = 27,
    key_space = 32, ///< Then page up, page down, end and home.
    key_end = 35,
    key_home = 36,
    key_left = 37,
    key_up = 38,
    key_right = 39,
    key_down = 40,
    key_insert = 45,
    key_delete = 46,
    key_numpad_0 = 96,
    key_f1 = 112,
    key_left_shift = 160, ///< Then the right one, and both of control and of alt.
    key_left_control = 162,
    key_semicolon = 186,
    key_left_bracket = 219,
    pad_a = 195,
    pad_left_trigger = 201,
    pad_stick_up = 211, ///< Then down, right and left.
};

enum class Axis : std::uint8_t {
    mouse_x, ///< In the space of `text`: the view does not move it.
    mouse_y,
    mouse_wheel, ///< Notches in this tick.
    stick_x,
    stick_y,
    aim_x,
    aim_y,
    left_trigger,
    right_trigger,
};
inline constexpr std::size_t axis_count = 9;

struct NamedButton {
    std::string name;
    Button button = 0;
};

/// Every button: `LEFT`, `KEY_A`, `MOUSE_LEFT`, `PAD_A` and so on.
std::span<const NamedButton> named_buttons();
/// `MOUSE_X` and so on, in the order of Axis.
std::span<const std::string> axis_names();

/// Letter case does not matter to these two.
std::optional<Button> find_button(std::string_view name);
std::optional<Axis> find_axis(std::string_view name);
std::string_view button_name(Button button);
/// "did you mean" among the names of buttons and axes.
std::string suggest_input_name(std::string_view name);

struct Input {
    std::bitset<button_count> held;
    std::bitset<button_count> held_before; ///< In the tick before.
    std::array<float, axis_count> axes{};

    bool pressed(Button button) const { return held[button] && !held_before[button]; }
    bool released(Button button) const { return !held[button] && held_before[button]; }
    float axis(Axis which) const { return axes[static_cast<std::size_t>(which)]; }
    bool operator==(const Input&) const = default;
};

/// Gathers changes as they happen and deals them out to ticks, one change of a button to a tick, so
/// that a tap between two ticks is still seen by exactly one.
class InputQueue {
public:
    void set(Button button, bool held);
    void set(Axis axis, float value) { axes_[static_cast<std::size_t>(axis)] = value; }
    float axis(Axis which) const { return axes_[static_cast<std::size_t>(which)]; }

    /// The input of the tick after one that saw `previous`.
    Input next(const Input& previous);
    /// Forgets the taps that no tick has seen, as after a pause.
    void drop_taps();

private:
    std::bitset<button_count> held_;                  ///< After every change so far.
    std::array<std::uint8_t, button_count> unseen_{}; ///< Changes that no tick has seen.
    std::array<float, axis_count> axes_{};
};

} // namespace afterglow
