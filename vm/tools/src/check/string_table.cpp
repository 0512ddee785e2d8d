#include "check/string_table.hpp"

#include "bytecode/text.hpp"

namespace afterglow::vm::check {

std::uint32_t StringTable::add(std::vector<bytecode::Piece> pieces) {
    bytecode::Text text = bytecode::make_text(std::move(pieces));
    const auto number = static_cast<std::uint32_t>(strings_.size());
    if (text.values == 0) {
        const auto [entry, added] = plain_.try_emplace(bytecode::plain_text(text), number);
        if (!added)
            return entry->second;
    }
    strings_.push_back(std::move(text));
    return number;
}

std::string StringTable::text_of(float value) const {
    const std::uint32_t number = in_string_range(value) ? string_number(value) : 0;
    return number < strings_.size() ? bytecode::plain_text(strings_[number]) : std::string();
}

} // namespace afterglow::vm::check
