#include "afterglow/render/keyboard.hpp"

namespace afterglow::render {
namespace {

/// JavaScript's key codes are the virtual-key codes that buttons have, but it has one code for
/// both keys of shift, of control and of alt.
Keyboard::Keys keys_among(const std::bitset<button_count>& buttons) {
    constexpr int shift_code = 16;
    constexpr int modifier_keys = 6;
    Keyboard::Keys keys;
    for (const auto& [name, button] : named_buttons()) {
        if (!buttons[button] || !name.starts_with("KEY_"))
            continue;
        const int modifier = button - key_left_shift;
        keys.set(modifier >= 0 && modifier < modifier_keys ? shift_code + modifier / 2 : button);
    }
    return keys;
}

} // namespace

void Keyboard::watch(const afterglow::Input& input) {
    held = keys_among(input.held);
    const Keys went_down = held & ~keys_among(input.held_before);
    pressed |= went_down;
    toggled ^= went_down;
}

} // namespace afterglow::render
