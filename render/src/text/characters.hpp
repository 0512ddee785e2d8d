// Walks through a line of text, one character and its column at a time.
#pragma once

#include <utf8cpp/utf8.h>

#include <algorithm>
#include <string_view>

namespace afterglow::render {

/// Calls `visit(character, column)`, and returns the number of columns. An accent that is written
/// apart from its letter shares the letter's column. A byte that is not UTF-8 shows as U+FFFD.
template <typename Visit>
std::size_t for_each_character(std::string_view line, const Visit& visit) {
    constexpr std::size_t tab_columns = 4;
    std::size_t columns = 0;
    for (const auto* next = line.begin(); next != line.end();) {
        const auto* valid_end =
            utf8::find_invalid(next, next + std::min<std::ptrdiff_t>(4, line.end() - next));
        char32_t character = 0xfffd;
        if (valid_end == next)
            ++next;
        else
            character = utf8::unchecked::next(next);
        if (character == '\t')
            columns += tab_columns - columns % tab_columns;
        else if (character >= 0x300 && character < 0x370 && columns > 0)
            visit(character, columns - 1);
        else if (character >= ' ' && (character < 0xfe00 || character > 0xfe0f))
            visit(character, columns++);
    }
    return columns;
}

inline std::size_t count_columns(std::string_view line) {
    return for_each_character(line, [](char32_t, std::size_t) {});
}

template <typename Visit>
void for_each_line(std::string_view text, const Visit& visit) {
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find('\n');
        visit(text.substr(0, end));
    }
}

} // namespace afterglow::render
