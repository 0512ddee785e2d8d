// Where the characters of UTF-8 text begin, for text that need not be valid.
#pragma once

namespace afterglow {

constexpr bool begins_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}

} // namespace afterglow
