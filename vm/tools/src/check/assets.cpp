#include "bytecode/emit.hpp"
#include "bytecode/text.hpp"
#include "check/compilation.hpp"
#include "check/guesses.hpp"
#include "syntax/habits.hpp"
#include "syntax/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace afterglow::vm::check {
namespace {

std::string_view kind_name(PropertyKind kind) {
    constexpr std::array names = {"a number", "a string", "an array", "an asset",
                                  "a list in braces"};
    return names[static_cast<std::size_t>(kind)];
}

template <typename Named>
std::string hint_among(std::string_view given, const std::vector<Named>& choices) {
    std::vector<std::string> names;
    for (const Named& choice : choices)
        if (!choice.name.empty())
            names.push_back(choice.name);
    const std::string hint = syntax::choices_hint(given, names);
    return hint.empty() ? longer_or_shorter(given, names) : hint;
}

} // namespace

void Compilation::apply_settings() {
    const std::vector<PropertyRule> rules = {
        {"title", PropertyKind::string}, {"id", PropertyKind::string}, {"rate"}, {"aspect"}};
    for (const auto& [name, value] : properties(tree.settings, rules, "game")) {
        if (value.kind == PropertyKind::string) {
            (name == "id" ? program.id : program.title) = value.text;
            continue;
        }
        const bool rate = name == "rate";
        const float least = rate ? bytecode::min_rate : 1 / bytecode::max_aspect;
        const float most = rate ? bytecode::max_rate : bytecode::max_aspect;
        if (value.number >= least && value.number <= most) {
            (rate ? layout.rate : program.aspect) = value.number;
        } else {
            const auto given = std::ranges::find(tree.settings, std::string_view(name),
                                                 [](const auto& each) { return each.name.text; });
            reporter.error(given->value.span,
                           fmt::format("`{}` is from {} to {}, not {}", name, least, most,
                                       bytecode::number_text(value.number)));
        }
    }
}

void Compilation::number_scenes() {
    // A reload renumbers the scenes in a cell that holds nothing else. For the sake of one that
    // does, the scenes themselves must keep their numbers.
    const NameList* kept =
        previous_lineage.mixes_scenes ? options.previous->layout->find_names(scene_kind) : nullptr;
    NameList& list = layout.name_lists.emplace_back(NameList{std::string(scene_kind)});
    list.names.resize(kept != nullptr ? kept->names.size() : 0);
    for (const std::string& scene : layout.scenes) {
        std::size_t number = list.names.size();
        if (kept != nullptr) {
            const auto found = std::ranges::find(kept->names, scene);
            number = found != kept->names.end() ? found - kept->names.begin() : number;
        }
        list.names.resize(std::max(list.names.size(), number + 1));
        list.names[number] = scene;
        layout.scene_values.push_back(name_value(number));
    }
}

Value Compilation::asset_value(std::uint32_t asset) const {
    const Asset& named = program.assets[asset];
    const auto kind = std::ranges::find(host.asset_kinds, named.keyword, &AssetKind::keyword);
    return {.kind = {Sort::number},
            .code = bytecode::emit::constant(name_value(named.number)),
            .known = holds::names(scene_list + 1 + (kind - host.asset_kinds.begin()))};
}

void Compilation::number_assets() {
    std::map<std::pair<std::string, std::string>, std::uint32_t> known;
    std::map<std::string, std::uint32_t> highest;
    if (options.previous != nullptr) {
        for (const Asset& asset : options.previous->assets) {
            known[{asset.keyword, asset.name}] = asset.number;
            highest[asset.keyword] = std::max(highest[asset.keyword], asset.number);
        }
    }
    std::map<std::string_view, Place> singles;
    for (const syntax::Asset& source : tree.assets) {
        Asset asset{.keyword = std::string(source.keyword.text),
                    .name = std::string(source.name.text),
                    .form = std::string(source.form.text)};
        const auto before = known.find({asset.keyword, asset.name});
        asset.number = before != known.end() ? before->second : ++highest[asset.keyword];
        asset.location =
            sources.locate(asset.name.empty() ? source.keyword.place : source.name.place);
        if (asset.name.empty()) {
            const auto [first, added] =
                singles.try_emplace(source.keyword.text, source.keyword.place);
            if (!added) {
                reporter.error(source.keyword.span(),
                               fmt::format("`{}` is declared twice", asset.keyword),
                               "the first is at " + reporter.line_of(first->second));
            }
        }
        program.assets.push_back(std::move(asset));
    }
    for (const AssetKind& kind : host.asset_kinds) {
        NameList& list = layout.name_lists.emplace_back(NameList{kind.keyword});
        list.names.resize(highest[kind.keyword] + 1);
        for (const Asset& asset : program.assets)
            if (asset.keyword == kind.keyword)
                list.names[asset.number] = asset.name;
    }
}

void Compilation::fill_asset(const syntax::Asset& source, Asset& asset) {
    const AssetKind& kind =
        *std::ranges::find(host.asset_kinds, asset.keyword, &AssetKind::keyword);
    const auto form = kind.single ? kind.forms.begin()
                                  : std::ranges::find(kind.forms, asset.form, &AssetForm::name);
    if (form == kind.forms.end()) {
        reporter.error(source.file ? source.file->span : source.form.span(),
                       source.file
                           ? fmt::format("a {} does not come from a file", kind.keyword)
                           : fmt::format("`{}` is not a kind of {}", asset.form, kind.keyword),
                       hint_among(asset.form, kind.forms));
        return;
    }
    asset.form = form->name;
    if (source.file) {
        try {
            asset.file = name_beside(source.script, tree.texts[source.file->text].front().text);
        } catch (const Error& error) {
            reporter.error(source.file->span, error.diagnostic().message, error.diagnostic().hint);
        }
    }
    asset.properties = properties(source.properties, form->properties,
                                  asset.form.empty() ? asset.keyword : asset.form);
}

std::vector<Property> Compilation::properties(const std::vector<syntax::Definition>& given,
                                              const std::vector<PropertyRule>& rules,
                                              std::string_view owner) {
    std::vector<Property> result;
    std::unordered_set<std::string_view> seen;
    for (const auto& [name, source] : given) {
        const auto rule = std::ranges::find(rules, name.text, &PropertyRule::name);
        if (rule == rules.end()) {
            reporter.error(name.span(), fmt::format("`{}` has no property `{}`", owner, name.text),
                           hint_among(name.text, rules));
            continue;
        }
        if (!seen.insert(name.text).second && !rule->repeats)
            reporter.error(name.span(), fmt::format("`{}` is given twice", name.text));
        std::optional<PropertyValue> value = property_value(source);
        if (value && rule->kind == PropertyKind::list && value->kind != PropertyKind::list) {
            value = PropertyValue{
                .kind = PropertyKind::list, .list = {*value}, .location = value->location};
        }
        if (value && value->kind != rule->kind) {
            reporter.error(source.span, fmt::format("`{}` is {}, not {}", name.text,
                                                    kind_name(rule->kind), kind_name(value->kind)));
        } else if (value) {
            result.push_back({rule->name, std::move(*value)});
        }
    }
    return result;
}

std::optional<PropertyValue> Compilation::property_value(const syntax::Expression& value) {
    const Descent descent = enter_expression(value.span.place);
    PropertyValue result{.location = sources.locate(value.span.place, value.span.length)};
    // Each number of a long list would otherwise keep a copy of its whole line.
    property_line_bytes_ += result.location.source_line.size();
    if (property_line_bytes_ > syntax::max_source_bytes)
        std::string().swap(result.location.source_line);
    const Global* global =
        value.kind == syntax::ExpressionKind::name ? find_own(value.name.text) : nullptr;
    if (value.kind == syntax::ExpressionKind::list) {
        result.kind = PropertyKind::list;
        for (const syntax::Expression& entry : value.operands)
            result.list.push_back(property_value(entry).value_or(PropertyValue{}));
    } else if (value.kind == syntax::ExpressionKind::string && value.operands.empty()) {
        result.kind = PropertyKind::string;
        const std::vector<bytecode::Piece>& pieces = tree.texts[value.text];
        result.text = pieces.empty() ? "" : pieces.front().text;
    } else if (global != nullptr && global->what == Global::What::asset) {
        result.kind = PropertyKind::asset;
        result.text = program.assets[global->index].keyword;
        result.number = static_cast<float>(program.assets[global->index].number);
    } else if (const Value known = constant(value, "a property"); known.kind.is(Sort::string)) {
        result.kind = PropertyKind::string;
        result.text = text_of(known.code);
    } else if (known.kind.is(Sort::number) || known.kind.is(Sort::array)) {
        result.kind = known.kind.is(Sort::array) ? PropertyKind::array : PropertyKind::number;
        result.number = known.code.value;
    } else {
        if (known.kind.is(Sort::pool))
            reporter.error(value.span, "a property cannot be a pool");
        return std::nullopt;
    }
    property_text_bytes_ += result.text.size();
    if (property_text_bytes_ > syntax::max_source_bytes) {
        reporter.abandon(value.span,
                         fmt::format("the strings of properties come to more than {} MB here",
                                     syntax::max_source_bytes >> 20),
                         "an `inline` counts at each use");
    }
    return result;
}

} // namespace afterglow::vm::check
