#include "check/builder.hpp"
#include "check/guesses.hpp"
#include "syntax/habits.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {

bool Builder::is_own(std::string_view name) const {
    return scope_.find(name, visible_.value_or(scope_.size())) ||
           compilation_.find_own(name) != nullptr;
}

Value Builder::named(const syntax::Name& name) {
    if (const auto index = scope_.find(name.text, visible_.value_or(scope_.size()))) {
        const Binding& binding = scope_[*index];
        if (binding.alias != nullptr)
            return expand(*binding.alias, *index);
        Value value = binding.value;
        value.code.place = name.place;
        return value;
    }
    if (const Global* global = compilation_.find_own(name.text))
        return own_name(name, *global);
    const Host& host = compilation_.host;
    const Global* global = compilation_.find_in_host(name.text);
    const std::span<const Builtin> builtin = find_builtins(name.text);
    if (global != nullptr && global->what == Global::What::host_constant)
        return number_value(emit::constant(host.constants[global->index].value));
    if (global != nullptr && global->what == Global::What::host_function &&
        host.functions[global->index].is_value)
        return call_host(name, {}, global->index);
    if (!builtin.empty() && builtin[0].is_value())
        return builtin_value(builtin[0], name.place);
    if (compilation_.find_scene(name.text))
        return scene_named(name);
    if ((global == nullptr && builtin.empty()) || tree_.doubtful.contains(name.text))
        return unknown_name(name, "name");
    reporter_.error(
        name.span(), fmt::format("`{}` is a built-in function", name.text),
        fmt::format("call it as `{0}(…)`, or declare a `var {0};` of your own", name.text));
    return {};
}

Value Builder::own_name(const syntax::Name& name, const Global& global) {
    switch (global.what) {
    case Global::What::storage: {
        if (compilation_.layout.arrays[global.index].rank > 0)
            return static_value({Sort::array, global.index});
        return element(global.index, emit::node(Op::variable, global.index, name.place));
    }
    case Global::What::pool:
        return static_value({Sort::pool, global.index});
    case Global::What::asset:
        return compilation_.asset_value(global.index);
    case Global::What::alias: {
        used_alias_ = true;
        const Value& probed = compilation_.probe(global.index);
        const Alias& alias = compilation_.aliases[global.index];
        used_dt_ = used_dt_ || alias.uses_dt;
        if (probing_ || probed.code.is_constant())
            return probed;
        return alias.circular ? Value{} : expand(alias.definition->value, 0);
    }
    case Global::What::sequence:
        reporter_.error(name.span(), fmt::format("`{}` is a sequence, not a value", name.text),
                        fmt::format("there are `done({0})` and `restart({0})`", name.text));
        return {};
    default:
        reporter_.error(name.span(), fmt::format("`{}` is a function, not a value", name.text),
                        fmt::format("call it as `{}(…)`", name.text));
        return {};
    }
}

Value Builder::expand(const Source& definition, std::uint32_t visible) {
    const std::optional<std::uint32_t> outer = std::exchange(visible_, visible);
    Value value = expression(definition);
    visible_ = outer;
    return value;
}

Value Builder::builtin_value(const Builtin& builtin, Place place) {
    used_dt_ = used_dt_ || builtin.rule == Rule::dt;
    if (builtin.rule == Rule::value) {
        return {.kind = {Sort::number},
                .code = emit::node(builtin.op, 0, place),
                .known = builtin.op == Op::scene ? holds::names(scene_list) : 0};
    }
    return number_value(
        emit::constant(builtin.rule == Rule::dt ? 1 / compilation_.layout.rate : builtin.value));
}

Value Builder::unknown_name(const syntax::Name& name, std::string_view what) {
    if (tree_.doubtful.contains(name.text) || reporter_.would_drop(name.place) ||
        !unknown_names_.insert(name.text).second)
        return {};
    std::string hint = host_hint(compilation_.host, name.text);
    if (hint.empty())
        hint = syntax::word_hint(name.text);
    if (const std::optional<Place> local = compilation_.find_top_level_let(name.text)) {
        hint = fmt::format("the `let` at {} is seen only by the top-level statements after it; "
                           "make it `var {};` to share it",
                           reporter_.line_of(*local), name.text);
    }
    if (hint.empty()) {
        std::vector<std::string> candidates;
        for (const Binding& binding : scope_.all())
            candidates.emplace_back(binding.name.text);
        for (std::string& global : compilation_.global_names())
            candidates.push_back(std::move(global));
        for (const Builtin& builtin : builtins())
            candidates.emplace_back(builtin.name);
        std::erase(candidates, name.text);
        // A short name is a part of many others.
        hint = name.text.size() > 3 ? longer_or_shorter(name.text, candidates) : "";
        if (hint.empty())
            hint = did_you_mean(name.text, candidates);
    }
    if (hint.empty() && what == "name") {
        hint = fmt::format("declare it: `var {0};` lasts from tick to tick, `let {0};` is a local",
                           name.text);
    }
    reporter_.error(name.span(), fmt::format("unknown {} `{}`", what, name.text), std::move(hint));
    return {};
}

Value Builder::scene_named(const syntax::Name& name) {
    if (const std::optional<std::uint32_t> scene = compilation_.find_scene(name.text)) {
        return {.kind = {Sort::number},
                .code = emit::constant(compilation_.layout.scene_value(*scene)),
                .known = holds::names(scene_list)};
    }
    if (!tree_.doubtful.contains(name.text) && !reporter_.would_drop(name.place)) {
        const std::string hint = did_you_mean(name.text, compilation_.layout.scenes);
        reporter_.error(name.span(), fmt::format("unknown scene `{}`", name.text),
                        hint.empty() ? fmt::format("declare it: `scene {} {{ … }}`", name.text)
                                     : hint);
    }
    return {};
}

Kind Builder::marked_kind(const syntax::Name& mark) {
    // The pool may be a parameter.
    if (const auto index = scope_.find(mark.text, scope_.size())) {
        const Kind kind = scope_[*index].value.kind;
        if (kind.is(Sort::pool))
            return {Sort::item, kind.index};
        if (kind.is(Sort::unknown))
            return kind;
    }
    const std::optional<std::uint32_t> pool = compilation_.pool_named(mark);
    return pool ? Kind{Sort::item, *pool} : unknown_kind;
}

} // namespace afterglow::vm::check
