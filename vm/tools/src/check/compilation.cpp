#include "check/compilation.hpp"

#include "afterglow/core/tiny_numbers.hpp"
#include "bytecode/emit.hpp"
#include "bytecode/text.hpp"
#include "check/builder.hpp"
#include "syntax/fingerprint.hpp"
#include "syntax/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::check {
namespace {

using What = Global::What;

template <typename Map>
const Global* find_global(const Map& map, std::string_view name) {
    const auto found = map.find(name);
    return found == map.end() ? nullptr : &found->second;
}

} // namespace

Compilation::Compilation(const Job& job) : Job(job) {
    for (std::uint32_t index = 0; index < host.functions.size(); ++index)
        if (tree.classic || !host.functions[index].classic_only)
            hosts_[host.functions[index].name] = {What::host_function, index};
    for (std::uint32_t index = 0; index < host.iterators.size(); ++index)
        hosts_[host.iterators[index].name] = {What::host_iterator, index};
    for (std::uint32_t index = 0; index < host.constants.size(); ++index)
        hosts_[host.constants[index].name] = {What::host_constant, index};
    program.classic = tree.classic;
    code.messages.push_back(bytecode::failed_assertion());
}

void Compilation::run() {
    declare_all();
    declare_storage();
    number_scenes();
    number_assets();
    apply_settings();
    list_constants();
    fill_storage();
    for (std::size_t index = 0; index < tree.assets.size(); ++index)
        fill_asset(tree.assets[index], program.assets[index]);
    code.top = build_section(tree.top);
    for (const syntax::Section& scene : tree.scenes)
        code.scenes.push_back(build_section(scene));
    build_waiting();
    code.strings = strings.strings();
    check_unused();
}

void Compilation::count_nodes(Place place, std::size_t nodes) {
    if ((nodes_ += nodes) > bytecode::max_nodes) {
        reporter.abandon(
            {place}, fmt::format("the script grows past {} operations here", bytecode::max_nodes),
            "an `inline` counts at each use, and a function for each array or pool that it is "
            "given");
    }
}

Compilation::Descent::Descent(Compilation& compilation, Place place, std::uint32_t& depth,
                              std::uint32_t limit)
    : depth_(depth) {
    if (depth >= limit) {
        compilation.reporter.abandon(
            {place}, "this is nested too deeply",
            fmt::format("with each `inline` written out, an expression may be {} deep", limit));
    }
    compilation.count_nodes(place, 1);
    ++depth_;
}

Compilation::Descent Compilation::enter_expression(Place place) {
    return {*this, place, expression_depth_, syntax::max_chain};
}

Compilation::Descent Compilation::enter_statement(Place place) {
    return {*this, place, statement_depth_, bytecode::max_block_depth};
}

void Compilation::warn(syntax::Span span, std::string message, std::string hint) {
    if (warnings.size() < syntax::max_errors && !warnings.contains(span.place)) {
        warnings[span.place] = {.location = sources.locate(span.place, span.length),
                                .message = std::move(message),
                                .hint = std::move(hint),
                                .severity = Severity::warning};
    }
}

void Compilation::declare(const syntax::Name& name, What what, std::size_t index) {
    const Global global{what, static_cast<std::uint32_t>(index), name.place};
    const auto [entry, added] = own_.try_emplace(name.text, global);
    if (!added && !tree.classic) {
        const auto [first, second] = std::minmax(entry->second.place, name.place);
        reporter.error({second}, fmt::format("`{}` is declared twice", name.text),
                       "the first is at " + reporter.line_of(first));
    }
}

void Compilation::declare_all() {
    const auto each = [&](const auto& all, What what, std::size_t first = 0) {
        for (std::size_t index = 0; index < all.size(); ++index)
            if (!all[index].name.text.empty())
                declare(all[index].name, what, first + index);
    };
    each(tree.storage, What::storage, host.cells.size());
    each(tree.pools, What::pool);
    each(tree.functions, What::function);
    each(tree.inlines, What::alias);
    each(tree.assets, What::asset);
    each(tree.sequences, What::sequence);
    for (const syntax::Definition& definition : tree.inlines)
        aliases.push_back({&definition});
    for (const syntax::Section& scene : tree.scenes) {
        const auto [entry, added] = scenes_.try_emplace(scene.name.text, layout.scenes.size());
        if (!added) {
            reporter.error(
                scene.name.span(), fmt::format("scene `{}` is declared twice", scene.name.text),
                "the first is at " + reporter.line_of(tree.scenes[entry->second].name.place));
        }
        layout.scenes.emplace_back(scene.name.text);
    }
}

const Global* Compilation::find_own(std::string_view name) const {
    return find_global(own_, name);
}

const Global* Compilation::find_in_host(std::string_view name) const {
    return find_global(hosts_, name);
}

std::optional<std::uint32_t> Compilation::find_scene(std::string_view name) const {
    const auto found = scenes_.find(name);
    return found == scenes_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Place> Compilation::find_top_level_let(std::string_view name) const {
    for (const syntax::Statement& statement : tree.top.tick)
        if (statement.kind == syntax::StatementKind::let && statement.name.text == name)
            return statement.name.place;
    return std::nullopt;
}

std::vector<std::string> Compilation::global_names() const {
    std::vector<std::string> names;
    for (const auto* table : {&own_, &hosts_}) {
        const auto first = static_cast<std::ptrdiff_t>(names.size());
        for (const auto& [name, global] : *table)
            names.emplace_back(name);
        std::sort(names.begin() + first, names.end());
    }
    return names;
}

void Compilation::rebind_alias(const syntax::Name& name) {
    const auto found =
        std::ranges::lower_bound(tree.inlines, name.place, {},
                                 [](const syntax::Definition& each) { return each.name.place; });
    own_[name.text] = {What::alias, static_cast<std::uint32_t>(found - tree.inlines.begin()),
                       name.place};
}

std::string Compilation::describe(Kind kind) const {
    switch (kind.sort) {
    case Sort::string:
        return "a string";
    case Sort::item:
        return fmt::format("an item of `{}`", layout.pools[kind.index].name);
    case Sort::array:
        return fmt::format("the array `{}`", layout.arrays[kind.index].name);
    case Sort::pool:
        return fmt::format("the pool `{}`", layout.pools[kind.index].name);
    case Sort::details:
        return fmt::format("the details of `{}`", host.iterators[kind.index].name);
    default:
        return "a number";
    }
}

std::string Compilation::text_of(const bytecode::Expression& constant) const {
    return in_string_range(constant.value) ? strings.plain_text(string_number(constant.value)) : "";
}

const std::string& Compilation::timer_label(const syntax::Expression& call) {
    const auto [entry, added] = timer_labels_.try_emplace(call.name.place);
    if (added) {
        const std::uint64_t print = syntax::fingerprint(tree, call);
        entry->second = fmt::format("every.{:x}.{}", print, ++timer_counts_[print]);
    }
    return entry->second;
}

Value Compilation::constant(const syntax::Expression& expression, std::string_view what) {
    Value value = Builder(*this).probe(expression);
    if (value.code.is_constant())
        return value;
    // What is unknown may be so because of an error that is reported already.
    if (!value.kind.is(Sort::unknown) || !reporter.has_errors()) {
        reporter.error(expression.span, fmt::format("{} must be known before the game runs", what),
                       "use numbers, maths and constant `inline`s, or assign it in `start { … }`");
    }
    return {};
}

const Value& Compilation::probe(std::uint32_t index) {
    Alias& alias = aliases[index];
    if (alias.probed)
        return *alias.probed;
    const syntax::Name& name = alias.definition->name;
    if (std::exchange(alias.probing, true)) {
        reporter.error(name.span(), fmt::format("`{}` is defined in terms of itself", name.text));
        alias.circular = true;
        return alias.probed.emplace();
    }
    Builder builder(*this);
    Value value = builder.probe(alias.definition->value);
    alias.derived = builder.used_alias();
    alias.uses_dt = builder.used_dt();
    if (!value.code.is_constant()) {
        value = {value.kind};
    } else if (value.kind.is(Sort::number) && !options.overrides.empty()) {
        if (const auto given = options.overrides.find(std::string(name.text));
            given != options.overrides.end())
            value.code.value = flush_tiny(given->second);
    }
    return alias.probed.emplace(std::move(value));
}

void Compilation::list_constants() {
    for (std::uint32_t index = 0; index < aliases.size(); ++index) {
        const Value& value = probe(index);
        const syntax::Name& name = aliases[index].definition->name;
        if (value.kind.is_plain() && value.code.is_constant() &&
            own_.at(name.text).place == name.place) {
            program.constants.push_back({std::string(name.text), value.code.value,
                                         sources.locate(name.place), aliases[index].derived});
        }
    }
}

} // namespace afterglow::vm::check
