// Upper and lower case, for ASCII letters alone and whatever the locale. Other bytes stay as they
// are, so UTF-8 passes through unharmed.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace afterglow {

constexpr char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string lower_case(std::string text) {
    for (char& letter : text)
        letter = lower_case(letter);
    return text;
}

inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(
        a, b, [](char x, char y) { return lower_case(x) == lower_case(y); });
}

} // namespace afterglow
