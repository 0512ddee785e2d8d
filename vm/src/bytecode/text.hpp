// Turns numbers, strings and messages into what a person reads.
#pragma once

#include "afterglow/core/state.hpp"
#include "bytecode/code.hpp"

#include <span>

namespace afterglow::vm::bytecode {

/// Inserting strings into one another stops at this length. The work done is in proportion to the
/// length of the result, which is thus what to count against the budget.
inline constexpr std::size_t max_text_bytes = 65'536;

/// Drops an empty piece, and counts the values.
Text make_text(std::vector<Piece> pieces);

/// The first of Code::messages.
inline Text failed_assertion() {
    return {{{"assertion failed"}}};
}

/// The shortest form that reads back as `value`.
std::string number_text(float value);

/// Sets `text` to the string that `value` stands for, with its values inserted. Returns false if it
/// is no string.
bool write_string_text(const Code& code, const State& state, float value, std::string& text);

/// Code::messages[message], with `values` inserted.
std::string message_text(const Code& code, const State& state, std::uint32_t message,
                         std::span<const float> values);

} // namespace afterglow::vm::bytecode
