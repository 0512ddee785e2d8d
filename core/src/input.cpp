#include "afterglow/core/input.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/letter_case.hpp"

#include <algorithm>

namespace afterglow {
namespace {

std::vector<NamedButton> list_buttons() {
    std::vector<NamedButton> all;
    const auto add = [&](const std::string& prefix, int first,
                         std::initializer_list<const char*> names) {
        for (const char* name : names)
            all.push_back({prefix + name, static_cast<Button>(first++)});
    };
    const auto add_numbered = [&](const std::string& prefix, int first, int from, int to) {
        for (int number = from; number <= to; ++number)
            all.push_back({prefix + std::to_string(number), static_cast<Button>(first++)});
    };
    add("", action_left, {"LEFT", "RIGHT", "UP", "DOWN", "FIRE", "ALT", "START", "BACK"});
    for (char letter = 'A'; letter <= 'Z'; ++letter)
        all.push_back({std::string("KEY_") + letter, static_cast<Button>(letter)});
    add_numbered("KEY_", '0', 0, 9);
    add("KEY_", key_backspace, {"BACKSPACE", "TAB"});
    add("KEY_", key_enter, {"ENTER"});
    add("KEY_", key_escape, {"ESCAPE"});
    add("KEY_", key_space,
        {"SPACE", "PAGE_UP", "PAGE_DOWN", "END", "HOME", "LEFT", "UP", "RIGHT", "DOWN"});
    add("KEY_", key_insert, {"INSERT", "DELETE"});
    add("KEY_", key_left_shift,
        {"LEFT_SHIFT", "RIGHT_SHIFT", "LEFT_CONTROL", "RIGHT_CONTROL", "LEFT_ALT", "RIGHT_ALT"});
    add("KEY_", key_semicolon,
        {"SEMICOLON", "EQUAL", "COMMA", "MINUS", "PERIOD", "SLASH", "GRAVE"});
    add("KEY_", key_left_bracket, {"LEFT_BRACKET", "BACKSLASH", "RIGHT_BRACKET", "APOSTROPHE"});
    add_numbered("KEY_NUMPAD_", key_numpad_0, 0, 9);
    add_numbered("KEY_F", key_f1, 1, 12);
    add("MOUSE_", mouse_left, {"LEFT", "RIGHT"});
    add("MOUSE_", mouse_middle, {"MIDDLE"});
    add("PAD_", pad_a,
        {"A",
         "B",
         "X",
         "Y",
         "RIGHT_BUMPER",
         "LEFT_BUMPER",
         "LEFT_TRIGGER",
         "RIGHT_TRIGGER",
         "UP",
         "DOWN",
         "LEFT",
         "RIGHT",
         "START",
         "BACK",
         "LEFT_THUMB",
         "RIGHT_THUMB",
         "STICK_UP",
         "STICK_DOWN",
         "STICK_RIGHT",
         "STICK_LEFT"});
    return all;
}

} // namespace

std::span<const NamedButton> named_buttons() {
    static const std::vector<NamedButton> all = list_buttons();
    return all;
}

std::span<const std::string> axis_names() {
    static const std::array<std::string, axis_count> all = {
        "MOUSE_X", "MOUSE_Y", "MOUSE_WHEEL",  "STICK_X",      "STICK_Y",
        "AIM_X",   "AIM_Y",   "LEFT_TRIGGER", "RIGHT_TRIGGER"};
    return all;
}

std::optional<Button> find_button(std::string_view name) {
    for (const NamedButton& named : named_buttons())
        if (equal_ignoring_case(name, named.name))
            return named.button;
    return std::nullopt;
}

std::optional<Axis> find_axis(std::string_view name) {
    for (std::size_t index = 0; index < axis_count; ++index)
        if (equal_ignoring_case(name, axis_names()[index]))
            return static_cast<Axis>(index);
    return std::nullopt;
}

std::string_view button_name(Button button) {
    const auto all = named_buttons();
    const auto found = std::ranges::find(all, button, &NamedButton::button);
    return found == all.end() ? std::string_view() : found->name;
}

std::string suggest_input_name(std::string_view name) {
    if (const auto key = find_button("KEY_" + std::string(name)))
        return "did you mean `" + std::string(button_name(*key)) + "`?";
    std::vector<std::string> names(axis_names().begin(), axis_names().end());
    for (const NamedButton& named : named_buttons())
        names.push_back(named.name);
    return did_you_mean(name, names);
}

void InputQueue::set(Button button, bool held) {
    if (held_[button] == held)
        return;
    held_[button] = held;
    // Past this many changes a press and its release cancel out, so that a game that has stalled
    // does not act on a long backlog.
    constexpr std::uint8_t most_unseen = 8;
    if (unseen_[button] < most_unseen)
        ++unseen_[button];
    else
        --unseen_[button];
}

Input InputQueue::next(const Input& previous) {
    Input input{.held = held_, .held_before = previous.held, .axes = axes_};
    for (std::size_t button = 0; button < button_count; ++button) {
        if (unseen_[button] > 0)
            --unseen_[button];
        // This tick sees the button as it was before the changes that are left for later ticks.
        if (unseen_[button] % 2 == 1)
            input.held.flip(button);
    }
    return input;
}

void InputQueue::drop_taps() {
    unseen_.fill(0);
}

} // namespace afterglow
