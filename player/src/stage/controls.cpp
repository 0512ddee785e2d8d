#include "afterglow/player/controls.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/core/word_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace afterglow::player {
namespace {

constexpr std::string_view default_text = R"(
LEFT = KEY_LEFT KEY_A PAD_LEFT PAD_STICK_LEFT
RIGHT = KEY_RIGHT KEY_D PAD_RIGHT PAD_STICK_RIGHT
UP = KEY_UP KEY_W PAD_UP PAD_STICK_UP
DOWN = KEY_DOWN KEY_S PAD_DOWN PAD_STICK_DOWN
FIRE = KEY_SPACE KEY_Z PAD_A PAD_RIGHT_TRIGGER
ALT = KEY_X KEY_LEFT_SHIFT PAD_B PAD_LEFT_TRIGGER
START = KEY_ENTER PAD_START
BACK = KEY_ESCAPE PAD_BACK
)";

Button read_button(WordReader& reader, std::string_view name) {
    const auto button = find_button(name);
    if (!button)
        reader.fail(fmt::format("there is no button `{:.40}`", name), suggest_input_name(name));
    return *button;
}

} // namespace

KeyBindings read_key_bindings(std::string bytes, std::string_view file, KeyBindings bindings) {
    const std::string text = clean_text(std::move(bytes), file);
    WordReader reader(file, text, "=,");
    while (reader.next_line()) {
        const std::string_view name = reader.word("an action");
        if (name == "DEAD_ZONE" || name == "dead_zone") {
            bindings.dead_zone = reader.number<float>("a number, with a point for decimals");
            if (!(bindings.dead_zone >= 0 && bindings.dead_zone < 1))
                reader.fail_expecting("a number from 0 up to 1");
            continue;
        }
        const Button action = read_button(reader, name);
        if (action < action_left)
            reader.fail_expecting("an action", "a line is like `FIRE = KEY_J PAD_A`");
        std::bitset<button_count>& buttons = bindings.actions[action - action_left];
        buttons.reset();
        while (!reader.at_line_end()) {
            const Button button = read_button(reader, reader.word({}));
            if (button >= action_left)
                reader.fail_expecting("a key or a button", "keys begin with `KEY_`");
            buttons.set(button);
        }
    }
    return bindings;
}

KeyBindings default_key_bindings() {
    return read_key_bindings(std::string(default_text), {}, {});
}

void Controls::set(Button button, bool held) {
    if (held_[button] == held)
        return;
    held_[button] = held;
    queue_.set(button, held);
    Button action = action_left;
    for (const std::bitset<button_count>& buttons : bindings_.actions)
        queue_.set(action++, (buttons & held_).any());
}

void Controls::handle(const Event& event, const render::Rectangle& viewport) {
    if (const auto* button = std::get_if<ButtonEvent>(&event); button != nullptr && !button->repeat)
        set(button->button, button->held);
    if (const auto* wheel = std::get_if<WheelEvent>(&event))
        queue_.set(Axis::mouse_wheel, queue_.axis(Axis::mouse_wheel) + wheel->notches);
    if (const auto* pointer = std::get_if<PointerEvent>(&event);
        pointer && !viewport.size.empty()) {
        const float half_width = static_cast<float>(viewport.size.width) / 2;
        const float half_height = static_cast<float>(viewport.size.height) / 2;
        queue_.set(Axis::mouse_x,
                   (pointer->x - static_cast<float>(viewport.x) - half_width) / half_height);
        queue_.set(Axis::mouse_y,
                   (static_cast<float>(viewport.y) + half_height - pointer->y) / half_height);
    }
}

std::array<float, 2> Controls::outside_dead_zone(std::array<float, 2> stick) const {
    const float length = std::hypot(stick[0], stick[1]);
    if (!(length > bindings_.dead_zone))
        return {};
    const float reach = (std::min(length, 1.0F) - bindings_.dead_zone) / (1 - bindings_.dead_zone);
    return {stick[0] / length * reach, stick[1] / length * reach};
}

void Controls::set_gamepads(std::span<const GamepadReading> pads) {
    GamepadReading all;
    const auto strongest = [](std::array<float, 2>& best, std::array<float, 2> other) {
        if (std::hypot(other[0], other[1]) > std::hypot(best[0], best[1]))
            best = other;
    };
    for (const GamepadReading& pad : pads) {
        std::ranges::transform(all.buttons, pad.buttons, all.buttons.begin(), std::logical_or());
        strongest(all.stick, outside_dead_zone(pad.stick));
        strongest(all.aim, outside_dead_zone(pad.aim));
        strongest(all.triggers, pad.triggers);
    }
    auto axis = static_cast<std::uint8_t>(Axis::stick_x);
    for (const auto& pair : {all.stick, all.aim, all.triggers})
        for (const float value : pair)
            queue_.set(static_cast<Axis>(axis++), value);

    // Letting go takes less than pressing, so that a stick at the threshold does not chatter.
    const auto lean = [&](Button button, float value) {
        set(button, value > (held_[button] ? 0.3F : 0.4F));
    };
    for (Button button = pad_a; button < pad_stick_up; ++button) {
        const std::size_t trigger = button - pad_left_trigger;
        if (trigger < all.triggers.size())
            lean(button, all.triggers[trigger]);
        else
            set(button, all.buttons[button - pad_a]);
    }
    Button direction = pad_stick_up;
    for (const float value : {all.stick[1], -all.stick[1], all.stick[0], -all.stick[0]})
        lean(direction++, value);
}

void Controls::set_keys(std::string_view names) {
    std::bitset<button_count> named;
    WordReader reader({}, names);
    while (!reader.at_line_end())
        named.set(find_button(reader.word({})).value_or(0));
    for (Button button = 1; button < action_left; ++button)
        set(button, named[button]);
}

Input Controls::next_input(const Input& previous) {
    const Input input = queue_.next(previous);
    queue_.set(Axis::mouse_wheel, 0);
    return input;
}

void Controls::drop_taps() {
    queue_.drop_taps();
    queue_.set(Axis::mouse_wheel, 0);
}

} // namespace afterglow::player
