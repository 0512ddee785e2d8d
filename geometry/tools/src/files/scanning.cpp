#include "files/scanning.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::geometry {
namespace {

bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

bool take_one_of(std::string_view& text, char letter, char other) {
    const bool found = text.starts_with(letter) || text.starts_with(other);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

/// Whether it is a minus.
bool take_sign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    take_one_of(text, '-', '+');
    return negative;
}

struct Digits {
    double value = 0;
    double scale = 1; ///< Ten to the power of their count.
};

Digits take_digits(std::string_view& text) {
    Digits digits;
    for (; !text.empty() && text[0] >= '0' && text[0] <= '9'; text.remove_prefix(1))
        if (digits.scale < 1e100)
            digits = {digits.value * 10 + (text[0] - '0'), digits.scale * 10};
    return digits;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back()))
        text.remove_suffix(1);
    return text;
}

std::string_view last_line(std::string_view text) {
    text = trimmed(text);
    return text.substr(text.rfind('\n') + 1);
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

std::string_view take_word(std::string_view& text) {
    const auto first = std::ranges::find_if_not(text, is_blank);
    const std::string_view word(first, std::find_if(first, text.end(), is_blank));
    text = {word.end(), text.end()};
    return word;
}

// The whole part, the fraction and the power of ten are each rounded to a float. How a corner is
// rounded reaches the state through crash boxes, so recordings depend on it.
std::optional<float> take_number(std::string_view& text) {
    std::string_view rest = text;
    std::string_view word = take_word(rest);
    const bool negative = take_sign(word);
    const Digits whole = take_digits(word);
    const Digits fraction = take_one_of(word, '.', ',') ? take_digits(word) : Digits{};
    if (whole.scale == 1 && fraction.scale == 1)
        return std::nullopt;
    float value =
        static_cast<float>(whole.value) + static_cast<float>(fraction.value / fraction.scale);
    if (take_one_of(word, 'e', 'E')) {
        const bool shrinks = take_sign(word);
        double power = 1;
        for (auto zeros = static_cast<int>(std::min(take_digits(word).value, 99.0)); zeros > 0;
             --zeros)
            power *= 10;
        value *= static_cast<float>(shrinks ? 1 / power : power);
    }
    text = rest;
    return negative ? -value : value;
}

float require_number(std::string_view& text) {
    if (const std::optional<float> number = take_number(text))
        return *number;
    const std::string_view word = take_word(text);
    throw Error(word.empty() ? "a number is missing" : fmt::format("`{:.40}` is no number", word));
}

Error at_line(std::string_view text, std::string_view part, const Error& error) {
    return Error(fmt::format("line {}: {}", 1 + std::count(text.data(), part.data(), '\n'),
                             error.diagnostic().message),
                 error.diagnostic().hint);
}

} // namespace afterglow::geometry
