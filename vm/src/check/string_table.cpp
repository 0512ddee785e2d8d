#include "check/string_table.hpp"

#include "bytecode/text.hpp"

namespace afterglow::vm::check {

using bytecode::Piece;

StringTable::StringTable(const bytecode::Code* previous)
    : strings_(previous != nullptr ? previous->strings : std::vector<bytecode::Text>(1)) {
    for (std::uint32_t number = 0; number < strings_.size(); ++number) {
        reusable_.emplace(strings_[number].pieces, number);
    }
}

std::uint32_t StringTable::add(std::vector<Piece> pieces) {
    bytecode::Text text = bytecode::make_text(std::move(pieces));
    auto number = static_cast<std::uint32_t>(strings_.size());
    const auto found = reusable_.lower_bound(text.pieces);
    if (found != reusable_.end() && found->first == text.pieces) {
        number = found->second;
        if (text.values > 0) {
            reusable_.erase(found);
        }
        return number;
    }
    if (text.values == 0) {
        reusable_.emplace(text.pieces, number);
    }
    strings_.push_back(std::move(text));
    return number;
}

std::string StringTable::plain_text(std::uint32_t number) const {
    const std::vector<Piece>& pieces = strings_[number].pieces;
    return pieces.empty() ? std::string() : pieces.front().text;
}

} // namespace afterglow::vm::check
