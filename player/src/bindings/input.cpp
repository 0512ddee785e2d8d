// Actions, keys, the mouse and the gamepad, for scripts.
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "bindings/ids.hpp"

#include <algorithm>

namespace afterglow::player {
namespace {

const Input& input_of(const vm::Call& call) {
    return call.host<Services>().input;
}

/// A number that is no button is never held.
Button button_of(float value) {
    return value >= 0 && value < button_count ? static_cast<Button>(value) : Button{0};
}

/// Whether the key with a Windows virtual-key code is held, or the action that stands for it.
bool virtual_key_held(const Input& input, Button code) {
    constexpr Button shift = 16;
    constexpr Button alt = 18;
    if (code >= shift && code <= alt) {
        const std::size_t left = key_left_shift + 2 * (code - shift);
        return input.held[left] || input.held[left + 1];
    }
    constexpr std::pair<Button, Action> stand_ins[] = {
        {key_left, action_left}, {key_up, action_up},      {key_right, action_right},
        {key_down, action_down}, {key_space, action_fire}, {key_enter, action_start}};
    for (const auto& [key, action] : stand_ins)
        if (code == key && input.held[action])
            return true;
    return input.held[code];
}

void add_button_test(vm::Host& host, vm::HostId id, std::string name, vm::Help help,
                     bool (*test)(const Input&, Button)) {
    host.functions.push_back({.id = id,
                              .name = std::move(name),
                              .parameters = {{"button"}},
                              .effect = vm::Effect::steady,
                              .help = std::move(help),
                              .run =
                                  [test](const vm::Call& call) {
                                      return test(input_of(call), button_of(call[0])) ? 1.0F : 0.0F;
                                  }});
}

void add_buttons(vm::Host& host) {
    add_button_test(
        host, function_id::down, "down",
        {"Input", "1 while the action, key or button is held.",
         "var x;\nx += (down(RIGHT) - down(LEFT)) * dt;"},
        [](const Input& input, Button button) { return input.held[button]; });
    add_button_test(
        host, function_id::pressed, "pressed",
        {"Input", "1 in the one tick in which it goes down.", "if (pressed(KEY_P)) print(\"P\");"},
        [](const Input& input, Button button) { return input.pressed(button); });
    add_button_test(host, function_id::released, "released",
                    {"Input", "1 in the one tick in which it comes up.",
                     "if (released(MOUSE_LEFT)) print(\"click\");"},
                    [](const Input& input, Button button) { return input.released(button); });
    add_button_test(host, function_id::get_key, "get_key",
                    {"Input",
                     "In the classic dialect: 1 while the key with this Windows "
                     "virtual-key code is held.",
                     "x = get_key(39) - get_key(37);"},
                    virtual_key_held);
    host.functions.back().classic_only = true;

    host.functions.push_back(
        {.id = function_id::pressed_key,
         .name = "pressed_key",
         .effect = vm::Effect::steady,
         .help = {"Input",
                  "The key or button that went down in this tick, or 0. `KEY_A` to `KEY_Z` and "
                  "`KEY_0` to `KEY_9` are their characters.",
                  "save var jump_key = KEY_J;\nif (pressed_key()) jump_key = pressed_key();"},
         .run = [](const vm::Call& call) {
             for (Button button = 1; button < action_left; ++button)
                 if (input_of(call).pressed(button))
                     return static_cast<float>(button);
             return 0.0F;
         }});

    const std::pair<std::string_view, const char*> groups[] = {
        {"LEFT", "Actions, which the player's bindings tie to keys and to the gamepad."},
        {"KEY_A", "Keys, named by where they are on a US keyboard, whatever the layout."},
        {"MOUSE_LEFT", "The mouse's buttons."},
        {"PAD_A", "The gamepad's buttons, named as on an Xbox pad."}};
    for (const NamedButton& named : named_buttons()) {
        host.constants.push_back({named.name, static_cast<float>(named.button)});
        for (const auto& [first, text] : groups)
            if (named.name == first)
                host.constants.back().help = {"Input", text, "print(down(" + named.name + "));"};
    }
}

/// `KEY_LEFT_SHIFT` is "LEFT SHIFT", and `PAD_A` is "PAD A".
std::string readable_name(std::string name) {
    constexpr std::string_view prefix = "KEY_";
    if (name.starts_with(prefix))
        name.erase(0, prefix.size());
    std::ranges::replace(name, '_', ' ');
    return name;
}

void add_key_names(vm::Host& host) {
    std::vector<std::string> names(button_count);
    for (const NamedButton& named : named_buttons())
        names[named.button] = readable_name(named.name);
    host.functions.push_back(
        {.id = function_id::key_name,
         .name = "key_name",
         .parameters = {{"button"}},
         .effect = vm::Effect::pure,
         .help = {"Input",
                  "The name of a key, button or action as a string, such as `A`, `LEFT SHIFT` or "
                  "`PAD START`; empty for any other number.",
                  "save var jump_key = KEY_J;\ntext(0, 0, \"JUMP: {key_name(jump_key)}\");"},
         .run = [](const vm::Call& call) { return static_cast<float>(button_of(call[0])); },
         .answers = std::move(names)});
}

void add_axis(vm::Host& host, vm::HostId id, const std::string& name, Axis axis, const char* help) {
    host.functions.push_back(
        {.id = id,
         .name = name,
         .effect = vm::Effect::steady,
         .help = {"Input", help, "print(" + name + ");"},
         .run = [axis](const vm::Call& call) { return input_of(call).axis(axis); },
         .is_value = true});
}

} // namespace

void add_input_bindings(vm::Host& host) {
    add_buttons(host);
    add_key_names(host);
    add_axis(host, function_id::pointer_x, "pointer_x", Axis::mouse_x,
             "The mouse's x in the space of `text`.");
    add_axis(host, function_id::pointer_y, "pointer_y", Axis::mouse_y,
             "The mouse's y in the space of `text`.");
    add_axis(host, function_id::mouse_wheel, "mouse_wheel", Axis::mouse_wheel,
             "Notches that the wheel turned up in this tick.");
    add_axis(host, function_id::stick_x, "stick_x", Axis::stick_x,
             "The left stick, from -1 to 1; 0 in its dead zone.");
    add_axis(host, function_id::stick_y, "stick_y", Axis::stick_y,
             "The left stick, from -1 (down) to 1 (up).");
    add_axis(host, function_id::aim_x, "aim_x", Axis::aim_x, "The right stick, from -1 to 1.");
    add_axis(host, function_id::aim_y, "aim_y", Axis::aim_y,
             "The right stick, from -1 (down) to 1 (up).");
    add_axis(host, function_id::left_trigger, "left_trigger", Axis::left_trigger,
             "The left trigger, from 0 to 1.");
    add_axis(host, function_id::right_trigger, "right_trigger", Axis::right_trigger,
             "The right trigger, from 0 to 1.");
}

} // namespace afterglow::player
