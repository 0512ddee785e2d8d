#include "check/resolve/scopes.hpp"

#include "check/resolve/guesses.hpp"
#include "check/usage.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {
namespace {

SymbolId look_up(const std::unordered_map<std::string_view, SymbolId>& table,
                 std::string_view name) {
    const auto found = table.find(name);
    return found == table.end() ? 0 : found->second;
}

/// Whether `count` arguments fill the parameters that have no default value, and no more.
template <typename Parameters, typename Default>
bool fills(const Parameters& parameters, std::size_t count, Default fallback) {
    return count <= parameters.size() &&
           std::ranges::all_of(
               std::span(parameters).subspan(count),
               [&](const auto& each) { return (each.*fallback).has_value(); });
}

bool takes(const Resolved& script, const Symbol& callee, std::size_t count) {
    switch (callee.kind) {
    case SymbolKind::function:
        return fills(script.tree.functions[callee.index].parameters, count,
                     &syntax::Storage::initial);
    case SymbolKind::host_function:
        return fills(script.host.functions[callee.index].parameters, count, &Parameter::fallback);
    case SymbolKind::host_iterator:
        return fills(script.host.iterators[callee.index].parameters, count, &Parameter::fallback);
    default:
        return builtins()[callee.index].takes(count);
    }
}

} // namespace

SymbolId Resolved::find_global(std::string_view name) const {
    return look_up(globals, name);
}

std::optional<SymbolKind> Resolved::demanded_by(const syntax::Storage& parameter) const {
    if (parameter.is_array)
        return SymbolKind::array;
    const std::string_view mark = parameter.mark.text;
    if ((mark != "array" && mark != "pool") || globals.contains(mark))
        return std::nullopt;
    return mark == "array" ? SymbolKind::array : SymbolKind::pool;
}

Scopes::Scopes(syntax::Tree& tree, Resolved& resolved, syntax::Reporter& reporter)
    : resolved_(resolved), reporter_(reporter) {
    declare_built_ins();
    Table& globals = resolved.globals;
    const auto declare_each = [&](auto& all, Table& table, SymbolKind kind) {
        for (std::size_t index = 0; index < all.size(); ++index)
            if (!all[index].name.text.empty())
                declare(table, kind, all[index].name, index);
    };
    std::size_t array = resolved.host.cells.size();
    for (syntax::Storage& storage : tree.storage)
        declare(globals, storage.is_array ? SymbolKind::array : SymbolKind::variable, storage.name,
                array++);
    for (std::size_t index = 0; index < tree.pools.size(); ++index)
        declare_pool(tree.pools[index], index);
    declare_each(tree.functions, globals, SymbolKind::function);
    declare_each(tree.inlines, globals, SymbolKind::global_inline);
    declare_each(tree.assets, globals, SymbolKind::asset);
    declare_each(tree.sequences, globals, SymbolKind::sequence);
    declare_each(tree.scenes, scenes_, SymbolKind::scene);
}

SymbolId Scopes::add(SymbolKind kind, syntax::Name& name, std::size_t index) {
    bind(name, static_cast<SymbolId>(resolved_.symbols.size()));
    resolved_.symbols.push_back({kind, name, static_cast<std::uint32_t>(index)});
    return name.symbol;
}

void Scopes::declare(Table& table, SymbolKind kind, syntax::Name& name, std::size_t index) {
    const auto [entry, added] = table.try_emplace(name.text, add(kind, name, index));
    resolved_.symbols.back().is_repeat = !added;
    if (added || resolved_.tree.classic)
        return;
    const auto [first, second] =
        std::minmax(resolved_.symbols[entry->second].name.place, name.place);
    const std::string_view what = kind == SymbolKind::scene   ? "scene "
                                  : kind == SymbolKind::field ? "field "
                                                              : "";
    reporter_.error({second}, fmt::format("{}`{}` is declared twice", what, name.text),
                    "the first is at " + reporter_.line_of(first));
}

void Scopes::declare_built_ins() {
    const auto give = [&](SymbolKind kind, std::string_view text, std::size_t index) {
        syntax::Name name{text};
        return add(kind, name, index);
    };
    const Host& host = resolved_.host;
    for (std::size_t index = 0; index < builtins().size(); ++index) {
        const std::string_view name = builtins()[index].name;
        built_ins_.try_emplace(name, give(SymbolKind::built_in, name, index));
    }
    const auto give_each = [&](const auto& all, SymbolKind kind, auto is_known) {
        for (std::size_t index = 0; index < all.size(); ++index)
            if (is_known(all[index]))
                hosts_[all[index].name] = give(kind, all[index].name, index);
    };
    const auto always = [](const auto&) { return true; };
    give_each(host.functions, SymbolKind::host_function,
              [&](const Function& each) { return resolved_.tree.classic || !each.classic_only; });
    give_each(host.iterators, SymbolKind::host_iterator, always);
    give_each(host.constants, SymbolKind::host_constant, always);
}

void Scopes::declare_pool(syntax::Pool& pool, std::size_t index) {
    if (index == bytecode::max_pools)
        reporter_.abandon(pool.name.span(), fmt::format("a script may have {} pools", index));
    declare(resolved_.globals, SymbolKind::pool, pool.name, index);
    Table fields;
    for (std::size_t field = 0; field < pool.fields.size(); ++field) {
        syntax::Name& name = pool.fields[field].name;
        if (field == bytecode::max_fields)
            reporter_.abandon(name.span(), fmt::format("a pool may have {} fields", field));
        declare(fields, SymbolKind::field, name, field);
    }
}

Symbol& Scopes::declare_local(syntax::Name& name, SymbolKind kind, std::uint32_t routine) {
    const SymbolId symbol = add(kind, name, resolved_.routines[routine].locals++);
    locals_.push_back({symbol, std::exchange(local_names_[name.text], symbol)});
    resolved_.symbols.back().routine = routine;
    return resolved_.symbols.back();
}

bool Scopes::has_local(std::string_view name, std::size_t first) const {
    return first < locals_.size() && look_up(local_names_, name) >= locals_[first].symbol;
}

void Scopes::keep_locals(std::size_t count) {
    for (; locals_.size() > count; locals_.pop_back())
        local_names_[resolved_.symbols[locals_.back().symbol].name.text] = locals_.back().hidden;
}

SymbolId Scopes::find_value(std::string_view name) const {
    if (const SymbolId local = look_up(local_names_, name))
        return local;
    if (const SymbolId global = resolved_.find_global(name))
        return global;
    const Symbol& host = resolved_.symbols[look_up(hosts_, name)];
    if (host.is(SymbolKind::host_constant) ||
        (host.is(SymbolKind::host_function) && resolved_.host.functions[host.index].is_value))
        return host.name.symbol;
    const SymbolId built_in = look_up(built_ins_, name);
    if (built_in != 0 && builtins()[resolved_.symbols[built_in].index].is_value())
        return built_in;
    return look_up(scenes_, name);
}

SymbolId Scopes::find_any(std::string_view name) const {
    if (const SymbolId value = find_value(name))
        return value;
    return hosts_.contains(name) ? hosts_.at(name) : look_up(built_ins_, name);
}

void Scopes::bind(syntax::Name& name, SymbolId symbol) {
    name.symbol = symbol;
    if (symbol != 0 && name.place != 0)
        resolved_.mentions.push_back({name});
}

void Scopes::bind_value(syntax::Name& name) {
    bind(name, find_value(name.text));
    const auto refuse = [&](std::string_view what, std::string hint) {
        reporter_.error(name.span(), fmt::format("`{}` is {}", name.text, what), std::move(hint));
    };
    if (resolved_[name].is(SymbolKind::sequence)) {
        refuse("a sequence, not a value",
               fmt::format("there are `done({0})` and `restart({0})`", name.text));
    } else if (resolved_[name].is(SymbolKind::function)) {
        refuse("a function, not a value", fmt::format("call it as `{}(…)`", name.text));
    } else if (name.symbol != 0 || resolved_.tree.doubtful.contains(name.text)) {
        return;
    } else if (find_any(name.text) != 0) {
        refuse("a built-in function",
               fmt::format("call it as `{0}(…)`, or declare a `var {0};` of your own", name.text));
    } else {
        refuse_unknown(name, "name");
    }
}

SymbolId Scopes::find_callee(const Source& call, CallPosition position) const {
    const std::vector<Symbol>& symbols = resolved_.symbols;
    const std::string_view name = call.name.text;
    const SymbolId own = resolved_.find_global(name);
    const SymbolId host = look_up(hosts_, name);
    if (position == CallPosition::loop && symbols[host].is(SymbolKind::host_iterator))
        return host;
    // Only a function can be called, so a variable named `count` leaves `count(pool)` usable.
    if (symbols[own].is(SymbolKind::function))
        return own;
    if (own == 0 && resolved_.tree.doubtful.contains(name))
        return 0;
    if (symbols[host].is(SymbolKind::host_function))
        return host;
    const SymbolId first = look_up(built_ins_, name);
    if (first == 0 || builtins()[symbols[first].index].is_value())
        return 0;
    for (SymbolId form = first; form < symbols.size() && symbols[form].name.text == name; ++form)
        if (symbols[form].is(SymbolKind::built_in) &&
            takes(resolved_, symbols[form], call.operands.size()))
            return form;
    return first;
}

void Scopes::bind_call(Source& call, CallPosition position) {
    syntax::Name& name = call.name;
    bind(name, find_callee(call, position));
    const Symbol& callee = resolved_[name];
    const std::size_t count = call.operands.size();
    const Builtin* builtin = callee.is(SymbolKind::built_in) ? &builtins()[callee.index] : nullptr;
    const bool has_too_many =
        builtin != nullptr && builtin->rule == Rule::chain && count > bytecode::max_operands;
    if (name.symbol == 0) {
        refuse_call(name);
    } else if (has_too_many || !takes(resolved_, callee, count)) {
        reporter_.error(name.span(),
                        fmt::format("`{}` does not take {} argument{}", name.text, count,
                                    count == 1 ? "" : "s"),
                        has_too_many
                            ? fmt::format("it is limited to {}", bytecode::max_operands)
                            : fmt::format("it is `{}`", usage(resolved_, callee, "` or `")));
        name.symbol = 0;
    } else if (builtin != nullptr && builtin->is_statement() &&
               position != CallPosition::statement) {
        reporter_.error(name.span(), fmt::format("`{}` gives no value", name.text),
                        "make it a statement of its own");
        name.symbol = 0;
    }
}

void Scopes::refuse_call(const syntax::Name& name) {
    if (resolved_.find_global(name.text) == 0 && resolved_.tree.doubtful.contains(name.text))
        return;
    const Symbol& host = resolved_.symbols[look_up(hosts_, name.text)];
    if (host.is(SymbolKind::host_iterator)) {
        reporter_.error(name.span(), fmt::format("`{}` stands only in a `for`", name.text),
                        fmt::format("write `{}`", usage(resolved_, host)));
    } else if (const Symbol& value = resolved_.symbols[find_value(name.text)];
               !value.is(SymbolKind::unknown) && !value.is(SymbolKind::scene)) {
        reporter_.error(name.span(), fmt::format("`{}` is not a function", name.text),
                        "write it without the brackets");
    } else {
        refuse_unknown(name, "function");
    }
}

void Scopes::refuse_unknown(const syntax::Name& name, std::string_view what) {
    if (reporter_.would_drop(name.place) || !unknown_names_.insert(name.text).second)
        return;
    std::vector<std::string> candidates;
    candidates.reserve(resolved_.symbols.size());
    for (const Local& local : locals_)
        candidates.emplace_back(resolved_.symbols[local.symbol].name.text);
    for (const Table* table : {&resolved_.globals, &hosts_}) {
        const auto first = std::ssize(candidates);
        for (const auto& [text, symbol] : *table)
            candidates.emplace_back(text);
        std::sort(candidates.begin() + first, candidates.end());
    }
    for (const Builtin& builtin : builtins())
        candidates.emplace_back(builtin.name);
    std::string hint = unknown_name_hint(resolved_, reporter_, name.text, candidates);
    if (hint.empty() && what == "name") {
        hint = fmt::format("declare it: `var {0};` lasts from tick to tick, `let {0};` is a local",
                           name.text);
    }
    reporter_.error(name.span(), fmt::format("unknown {} `{}`", what, name.text), std::move(hint));
}

void Scopes::bind_scene(syntax::Name& name) {
    bind(name, look_up(scenes_, name.text));
    if (name.symbol != 0 || resolved_.tree.doubtful.contains(name.text) ||
        reporter_.would_drop(name.place))
        return;
    const std::string hint = did_you_mean(name.text, names_of(resolved_.tree.scenes));
    reporter_.error(name.span(), fmt::format("unknown scene `{}`", name.text),
                    hint.empty() ? fmt::format("declare it: `scene {} {{ … }}`", name.text) : hint);
}

void Scopes::bind_mark(syntax::Name& mark) {
    if (mark.text.empty())
        return;
    const Symbol& found = resolved_.symbols[find_value(mark.text)];
    if (found.is_local() || found.is(SymbolKind::pool))
        bind(mark, found.name.symbol);
    else if (!resolved_.tree.doubtful.contains(mark.text))
        refuse_mark(resolved_.tree, mark, reporter_);
}

} // namespace afterglow::vm::check
