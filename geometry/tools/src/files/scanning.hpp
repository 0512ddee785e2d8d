// Lines, words and numbers of a mesh file.
#pragma once

#include "afterglow/core/diagnostics.hpp"

#include <cstring>
#include <optional>
#include <string_view>

namespace afterglow::geometry {

/// A little-endian number, which must lie within `bytes`.
template <typename Number>
Number stored_at(std::string_view bytes, std::size_t offset) {
    Number value{};
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

std::string_view trimmed(std::string_view text);
/// The last that is not blank.
std::string_view last_line(std::string_view text);

// Each removes what it gives from the front of `text`.
std::string_view take_line(std::string_view& text);
/// Empty at the end of the text.
std::string_view take_word(std::string_view& text);
/// Nothing, and `text` stays as it is, unless the next word begins with a decimal number. Its point
/// may be a comma, as exporters write it in some locales.
std::optional<float> take_number(std::string_view& text);
/// Throws an Error that quotes the word if it is no number.
float require_number(std::string_view& text);

/// `error`, with the number of the line of `text` in which `part` begins.
Error at_line(std::string_view text, std::string_view part, const Error& error);

} // namespace afterglow::geometry
