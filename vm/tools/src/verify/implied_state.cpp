#include "verify/implied_state.hpp"

#include "bytecode/text.hpp"

#include <algorithm>

namespace afterglow::vm::bytecode {
namespace {

std::vector<bool> find_traced_pools(const Layout& layout, const Code& code, const Host& host) {
    std::vector<bool> traced(layout.pools.size());
    for (const Function& function : code.functions) {
        for_each_statement(
            function.body,
            [&](const Statement& loop) {
                if (loop.kind != StatementKind::host_loop || !host.iterators[loop.index].traces)
                    return;
                for (std::size_t index = 0; index < loop.operands.size(); ++index)
                    if (host.iterators[loop.index].parameters[index].kind == ParameterKind::pool)
                        traced[static_cast<std::size_t>(loop.operands[index].value)] = true;
            });
    }
    return traced;
}

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

void add_traces(Layout& layout, const Code& code, const Host& host) {
    const std::vector<std::vector<bool>> traced = find_traced_fields(layout, code, host);
    for (std::size_t pool = 0; pool < layout.pools.size(); ++pool) {
        std::vector<Field>& fields = layout.pools[pool].fields;
        for (std::size_t index = 0; index < traced[pool].size(); ++index) {
            Field& field = fields[index];
            field.watched = traced[pool][index] || is_listed(host.watched_fields, field.name);
            if (traced[pool][index]) {
                field.trace = fields.size();
                fields.push_back(
                    {.name = field.name + ".trace", .initial = field.initial, .hidden = true});
            }
        }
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

std::vector<std::vector<bool>> find_traced_fields(const Layout& layout, const Code& code,
                                                  const Host& host) {
    const std::vector<bool> pools = find_traced_pools(layout, code, host);
    std::vector<std::vector<bool>> traced(pools.size());
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
        for (const Field& field : layout.pools[pool].fields) {
            traced[pool].push_back(pools[pool] && !field.refers_to &&
                                   is_listed(host.traced_fields, field.name));
        }
    }
    return traced;
}

void complete_layout(Layout& layout, const Code& code, const Host& host) {
    for (const Text& text : code.strings)
        layout.literals.push_back(plain_text(text));
    add_traces(layout, code, host);
    layout.place();
}

std::size_t stored_field_count(const Pool& pool) {
    return pool.fields.size() -
           static_cast<std::size_t>(std::ranges::count_if(
               pool.fields, [](const Field& field) { return field.trace.has_value(); }));
}

} // namespace afterglow::vm::bytecode
