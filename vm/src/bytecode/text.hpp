// Turns numbers, strings and messages into what a person reads.
#pragma once

#include "afterglow/core/strings.hpp"
#include "bytecode/code.hpp"

#include <span>

namespace afterglow::vm::bytecode {

/// The longest string or line that a script can make.
inline constexpr std::size_t max_text_bytes = 1'000'000;

/// Drops an empty piece, and counts the values.
Text make_text(std::vector<Piece> pieces);

/// The first of Code::messages.
inline Text failed_assertion() {
    return {{{"assertion failed"}}};
}

/// The shortest form that reads back as `value`.
std::string number_text(float value);

/// What a literal with no values says. Empty for one that has any.
std::string plain_text(const Text& text);

/// `text` with `values` inserted, in `buffer`, which need not grow again once it has been long
/// enough. Throws an Error past `max_text_bytes`.
std::string_view write_text(const Text& text, std::span<const float> values, const Strings& strings,
                            std::vector<char>& buffer);

} // namespace afterglow::vm::bytecode
