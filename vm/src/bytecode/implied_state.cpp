#include "bytecode/implied_state.hpp"

#include <algorithm>

namespace afterglow::vm::bytecode {
namespace {

void find_traced_pools(const Block& block, const Host& host, std::vector<bool>& traced) {
    for (const Statement& statement : block) {
        if (statement.kind == StatementKind::host_loop && host.iterators[statement.index].traces) {
            const std::vector<Parameter>& parameters = host.iterators[statement.index].parameters;
            for (std::size_t index = 0; index < parameters.size(); ++index) {
                if (parameters[index].kind == ParameterKind::pool) {
                    traced[static_cast<std::size_t>(statement.operands[index].value)] = true;
                }
            }
        }
        for (const Block& inner : statement.blocks) {
            find_traced_pools(inner, host, traced);
        }
    }
}

bool lists(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

void add_traces(Layout& layout, const Code& code, const Host& host) {
    std::vector<bool> traced(layout.pools.size());
    for (const Function& function : code.functions) {
        find_traced_pools(function.body, host, traced);
    }
    for (std::size_t pool = 0; pool < layout.pools.size(); ++pool) {
        std::vector<Field>& fields = layout.pools[pool].fields;
        const std::size_t declared = fields.size();
        for (std::size_t index = 0; index < declared; ++index) {
            Field& field = fields[index];
            field.watched = lists(host.watched_fields, field.name);
            if (traced[pool] && !field.refers_to && lists(host.traced_fields, field.name)) {
                field.watched = true;
                field.trace = fields.size();
                fields.push_back(
                    {.name = field.name + ".trace", .initial = field.initial, .hidden = true});
            }
        }
    }
}

void add_string_values(Layout& layout, Code& code) {
    std::uint32_t cells = 0;
    for (Text& text : code.strings) {
        text.first_cell = cells;
        cells += text.values;
    }
    if (cells > 0) {
        code.string_values = layout.arrays.size();
        layout.arrays.push_back({.name = "string.values",
                                 .rank = 1,
                                 .width = cells,
                                 .lifetime = Lifetime::keep,
                                 .hidden = true});
    }
}

} // namespace

std::vector<Array> host_arrays(const Host& host) {
    std::vector<Array> arrays;
    arrays.reserve(host.cells.size());
    for (const Cell& cell : host.cells) {
        arrays.push_back({.name = cell.name,
                          .lifetime = cell.lifetime,
                          .initial = {cell.initial},
                          .hidden = true});
    }
    return arrays;
}

void complete_layout(Layout& layout, Code& code, const Host& host) {
    add_string_values(layout, code);
    add_traces(layout, code, host);
    layout.place();
}

std::size_t stored_field_count(const Pool& pool) {
    return pool.fields.size() -
           static_cast<std::size_t>(std::ranges::count_if(
               pool.fields, [](const Field& field) { return field.trace.has_value(); }));
}

} // namespace afterglow::vm::bytecode
