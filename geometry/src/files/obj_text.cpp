#include "files/obj_text.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

namespace afterglow::geometry {
namespace {

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// Empty at the end of the line.
std::string_view take_word(std::string_view& line) {
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    const auto* first = std::ranges::find_if_not(line, is_blank);
    const std::string_view word(first, std::find_if(first, line.end(), is_blank));
    line = {word.end(), line.end()};
    return word;
}

bool lists_vertices(std::string_view kind) {
    return kind == "f" || kind == "l" || kind == "p";
}

} // namespace

void blank_obj_comments(std::string& text) {
    for (std::string_view rest = text; !rest.empty();) {
        std::string_view line = take_line(rest);
        const std::string_view kind = take_word(line);
        // Elsewhere a `#` may be part of a name, as in `usemtl Material #25`.
        if (!lists_vertices(kind) && !kind.starts_with('v'))
            continue;
        const std::string_view comment = line.substr(std::min(line.find('#'), line.size()));
        std::fill_n(text.begin() + (comment.data() - text.data()), comment.size(), ' ');
    }
}

bool is_whole_obj_line(std::string_view line) {
    const std::string_view kind = take_word(line);
    if (kind != "f" && kind != "v" && kind != "vn")
        return true;
    std::vector<std::string_view> words;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line))
        words.push_back(word);
    const auto shape = [](std::string_view corner) {
        return std::pair(std::ranges::count(corner, '/'), corner.ends_with('/'));
    };
    return words.size() >= 3 && shape(words.back()) == shape(words.front());
}

std::size_t loose_obj_vertices(std::string_view text) {
    std::vector<bool> used;
    bool continued = false;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        const std::string_view kind = continued ? "f" : take_word(line);
        if (kind == "v")
            used.push_back(false);
        if (!lists_vertices(kind))
            continue;
        continued = line.ends_with('\\');
        for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
            int number = 0; // From 1, or back from the latest.
            std::from_chars(word.begin(), word.end(), number);
            const std::ptrdiff_t index =
                number < 0 ? std::ssize(used) + number : std::ptrdiff_t{number} - 1;
            if (index >= 0 && index < std::ssize(used))
                used[index] = true;
        }
    }
    return std::count(used.begin(), used.end(), false);
}

} // namespace afterglow::geometry
