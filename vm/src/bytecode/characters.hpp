// The classes of characters that Glow's words and numbers are made of, whatever the locale.
#pragma once

namespace afterglow::vm {

constexpr bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

constexpr bool is_word_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || is_digit(character);
}

constexpr bool is_code_point(char32_t code) {
    return code < 0xd800 || (code >= 0xe000 && code < 0x110000);
}

} // namespace afterglow::vm
