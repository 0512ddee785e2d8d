// Walks through a line of text, one character and its column at a time.
#pragma once

#include "afterglow/render/text.hpp"

namespace afterglow::render {

/// Calls `visit(character, column)`, and returns the number of columns. An accent that is written
/// apart from its letter shares the letter's column.
template <typename Visit>
std::size_t for_each_character(std::string_view line, const Visit& visit) {
    constexpr std::size_t tab_columns = 4;
    std::size_t columns = 0;
    while (!line.empty()) {
        const auto [character, bytes] = first_character(line);
        line.remove_prefix(bytes);
        if (character == '\t')
            columns += tab_columns - columns % tab_columns;
        else if (character >= 0x300 && character < 0x370 && columns > 0)
            visit(character, columns - 1);
        else if (character >= ' ' && (character < 0xfe00 || character > 0xfe0f))
            visit(character, columns++);
    }
    return columns;
}

template <typename Visit>
void for_each_line(std::string_view text, const Visit& visit) {
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find('\n');
        visit(text.substr(0, end));
    }
}

} // namespace afterglow::render
