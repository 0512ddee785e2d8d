#include "text/characters.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>

namespace afterglow::render {

Character first_character(std::string_view text) {
    if (const auto byte = static_cast<unsigned char>(text[0]); byte < 0x80)
        return {byte, 1};
    const std::string_view longest = text.substr(0, 4);
    const auto* next = longest.begin();
    if (utf8::find_invalid(next, longest.end()) == next)
        return {U'\ufffd', 1};
    const char32_t code = utf8::unchecked::next(next);
    return {code, static_cast<std::size_t>(next - longest.begin())};
}

float text_width(std::string_view text, float size) {
    std::size_t columns = 0;
    for_each_line(text, [&](std::string_view line) {
        columns = std::max(columns, for_each_character(line, [](char32_t, std::size_t) {}));
    });
    return static_cast<float>(columns) * character_advance * size;
}

} // namespace afterglow::render
