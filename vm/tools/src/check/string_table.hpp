// Numbers a script's string literals, in the order in which the checker meets them. A save of
// version 1 holds these numbers, so that order must stay as it is.
#pragma once

#include "afterglow/core/strings.hpp"
#include "bytecode/code.hpp"

#include <map>

namespace afterglow::vm::check {

class StringTable {
public:
    /// Equal literals share a number, unless they have values.
    std::uint32_t add(std::vector<bytecode::Piece> pieces);
    /// What a script sees of a literal with no values, and the way back to its text.
    float value_of(std::string text) { return string_value(add({{.text = std::move(text)}})); }
    std::string text_of(float value) const;

    const std::vector<bytecode::Text>& strings() const { return strings_; }

private:
    std::vector<bytecode::Text> strings_ = {{}};
    std::map<std::string, std::uint32_t> plain_ = {{"", 0}};
};

} // namespace afterglow::vm::check
