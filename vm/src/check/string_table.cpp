#include "check/string_table.hpp"

#include <algorithm>

namespace afterglow::vm::check {

using bytecode::Piece;

bytecode::Text make_text(std::vector<Piece> pieces) {
    std::erase(pieces, Piece{});
    const auto values = std::ranges::count_if(
        pieces, [](const Piece& piece) { return piece.insertion != bytecode::Insertion::none; });
    return {std::move(pieces), static_cast<std::uint32_t>(values)};
}

StringTable::StringTable(const bytecode::Code* previous)
    : strings_(previous != nullptr ? previous->strings : std::vector<bytecode::Text>(1)) {
    for (std::uint32_t number = 0; number < strings_.size(); ++number) {
        reusable_.emplace(strings_[number].pieces, number);
        cell_count_ += strings_[number].values;
    }
}

std::uint32_t StringTable::add(std::vector<Piece> pieces) {
    bytecode::Text text = make_text(std::move(pieces));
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
    text.first_cell = cell_count_;
    cell_count_ += text.values;
    strings_.push_back(std::move(text));
    return number;
}

std::string StringTable::plain_text(std::uint32_t number) const {
    const std::vector<Piece>& pieces = strings_[number].pieces;
    return pieces.empty() ? std::string() : pieces.front().text;
}

} // namespace afterglow::vm::check
