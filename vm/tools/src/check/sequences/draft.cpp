#include "check/sequences/draft.hpp"

#include "bytecode/text.hpp"

#include <fmt/core.h>

namespace afterglow::vm::check {

Expression ProgramDraft::hidden_cell(const std::string& name, const std::optional<Expression>& item,
                                     Place place, bytecode::Type type) {
    const auto refers_to = type.is_item() ? std::optional(type.pool()) : std::nullopt;
    if (!item) {
        const auto [entry, added] = hidden_cells.try_emplace({0, name}, layout.arrays.size());
        if (added)
            layout.arrays.push_back({.name = name, .refers_to = refers_to, .hidden = true});
        return emit::node(Op::variable, entry->second, place);
    }
    std::vector<Field>& fields = layout.pools[item->type.pool()].fields;
    const auto [entry, added] = hidden_cells.try_emplace({item->type.code, name}, fields.size());
    if (added && fields.size() >= bytecode::max_fields) {
        reporter.abandon({place}, fmt::format("a pool may have {} fields", bytecode::max_fields),
                         "each sequence of an item adds a few, and one for each of its locals");
    }
    if (added)
        fields.push_back({.name = name, .refers_to = refers_to, .hidden = true});
    return emit::node(Op::field, entry->second, place, *item);
}

Meaning& ProgramDraft::meaning_of(const Expression& hidden_cell) {
    if (hidden_cell.op == Op::variable)
        return layout.arrays[hidden_cell.index].meaning;
    return layout.pools[hidden_cell.operands[0].type.pool()].fields[hidden_cell.index].meaning;
}

std::uint32_t ProgramDraft::add_function(bytecode::Function function) {
    code.functions.push_back(std::move(function));
    return static_cast<std::uint32_t>(code.functions.size() - 1);
}

std::uint32_t ProgramDraft::add_message(std::vector<bytecode::Piece> pieces) {
    code.messages.push_back(bytecode::make_text(std::move(pieces)));
    return static_cast<std::uint32_t>(code.messages.size() - 1);
}

} // namespace afterglow::vm::check
