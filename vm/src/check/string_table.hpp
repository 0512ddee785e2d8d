// Numbers a script's strings. Those of the version before keep their numbers and their cells.
#pragma once

#include "bytecode/code.hpp"

#include <map>

namespace afterglow::vm::check {

class StringTable {
public:
    explicit StringTable(const bytecode::Code* previous);

    /// Equal strings share a number, unless they have values, which each keeps for itself.
    std::uint32_t add(std::vector<bytecode::Piece> pieces);
    /// The text of a string that has no values.
    std::string plain_text(std::uint32_t number) const;

    const std::vector<bytecode::Text>& strings() const { return strings_; }

private:
    std::vector<bytecode::Text> strings_;
    std::multimap<std::vector<bytecode::Piece>, std::uint32_t> reusable_;
};

} // namespace afterglow::vm::check
