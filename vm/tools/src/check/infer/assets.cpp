#include "bytecode/text.hpp"
#include "check/infer/declarations.hpp"
#include "check/resolve/guesses.hpp"
#include "check/sequences/lineage.hpp"
#include "syntax/habits.hpp"

#include <fmt/core.h>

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

/// Reads the `name = value`s between the braces of `game` or of an asset.
class PropertyReader {
public:
    explicit PropertyReader(Inference& inference) : inference_(inference) {}

    std::vector<Property> read(const std::vector<syntax::Definition>& given,
                               const std::vector<PropertyRule>& rules, std::string_view owner) {
        std::vector<Property> result;
        std::unordered_set<std::string_view> seen;
        for (const auto& [name, source] : given) {
            const auto rule = std::ranges::find(rules, name.text, &PropertyRule::name);
            if (rule == rules.end()) {
                inference_.reporter.error(
                    name.span(), fmt::format("`{}` has no property `{}`", owner, name.text),
                    hint_among(name.text, rules));
                continue;
            }
            if (!seen.insert(name.text).second && !rule->repeats)
                inference_.reporter.error(name.span(),
                                          fmt::format("`{}` is given twice", name.text));
            std::optional<PropertyValue> value = read_value(source);
            if (value && rule->kind == PropertyKind::list && value->kind != PropertyKind::list) {
                value = PropertyValue{
                    .kind = PropertyKind::list, .list = {*value}, .location = value->location};
            }
            if (value && value->kind != rule->kind) {
                inference_.reporter.error(source.span, fmt::format("`{}` is {}, not {}", name.text,
                                                                   kind_name(rule->kind),
                                                                   kind_name(value->kind)));
            } else if (value) {
                result.push_back({rule->name, std::move(*value)});
            }
        }
        return result;
    }

private:
    std::optional<PropertyValue> read_value(const Source& value) {
        using syntax::ExpressionKind;
        PropertyValue result{.location =
                                 inference_.sources.locate(value.span.place, value.span.length)};
        // Each number of a long list would otherwise keep a copy of its whole line.
        line_bytes_ += result.location.source_line.size();
        if (line_bytes_ > syntax::max_source_bytes)
            std::string().swap(result.location.source_line);
        const Symbol& symbol = inference_.script[value.name];
        if (value.kind == ExpressionKind::list) {
            result.kind = PropertyKind::list;
            for (const Source& entry : value.operands)
                result.list.push_back(read_value(entry).value_or(PropertyValue{}));
        } else if (value.kind == ExpressionKind::string && value.operands.empty()) {
            result.kind = PropertyKind::string;
            result.text = inference_.script.tree.text_of(value);
        } else if (symbol.is(SymbolKind::asset)) {
            const Asset& asset = inference_.types.program.assets[symbol.index];
            result.kind = PropertyKind::asset;
            result.text = asset.keyword;
            result.number = static_cast<float>(asset.number);
        } else if (const Value known = constant_value(inference_, value, "a property");
                   known.is(Sort::string)) {
            result.kind = PropertyKind::string;
            result.text = inference_.types.strings.text_of(known.constant.value_or(0));
        } else if (known.is(Sort::number) || known.is(Sort::array)) {
            result.kind = known.is(Sort::array) ? PropertyKind::array : PropertyKind::number;
            result.number = known.constant.value_or(0);
        } else {
            if (known.is(Sort::pool))
                inference_.reporter.error(value.span, "a property cannot be a pool");
            return std::nullopt;
        }
        text_bytes_ += result.text.size();
        if (text_bytes_ > syntax::max_source_bytes) {
            inference_.reporter.abandon(
                value.span,
                fmt::format("the strings of properties come to more than {} MB here",
                            syntax::max_source_bytes >> 20),
                "an `inline` counts at each use");
        }
        return result;
    }

    Inference& inference_;
    std::size_t line_bytes_ = 0; ///< Of the source lines that values have copied.
    std::size_t text_bytes_ = 0;
};

/// Makes `name` stand for its number in the last of Layout::name_lists.
void define_name(Types& types, const syntax::Name& name, std::size_t number) {
    std::vector<std::string>& names = types.layout.name_lists.back().names;
    names.resize(std::max(names.size(), number + 1));
    names[number] = name.text;
    if (name.symbol != 0) {
        types.holders.define(
            name.symbol,
            {{Sort::number}, name_value(number), holds::names(types.layout.name_lists.size() - 1)});
    }
}

} // namespace

void apply_settings(Inference& inference) {
    const std::vector<syntax::Definition>& settings = inference.script.tree.settings;
    Program& program = inference.types.program;
    const std::vector<PropertyRule> rules = {
        {"title", PropertyKind::string}, {"id", PropertyKind::string}, {"rate"}, {"aspect"}};
    for (const auto& [name, value] : PropertyReader(inference).read(settings, rules, "game")) {
        if (value.kind == PropertyKind::string) {
            (name == "id" ? program.id : program.title) = value.text;
            continue;
        }
        const bool rate = name == "rate";
        const float least = rate ? bytecode::min_rate : 1 / bytecode::max_aspect;
        const float most = rate ? bytecode::max_rate : bytecode::max_aspect;
        if (value.number >= least && value.number <= most) {
            (rate ? inference.types.layout.rate : program.aspect) = value.number;
        } else {
            const auto given = std::ranges::find(settings, std::string_view(name),
                                                 [](const auto& each) { return each.name.text; });
            inference.reporter.error(given->value.span,
                                     fmt::format("`{}` is from {} to {}, not {}", name, least, most,
                                                 bytecode::number_text(value.number)));
        }
    }
}

void number_scenes(Inference& inference) {
    // A reload renumbers the scenes in a cell that holds nothing else. For the sake of one that
    // does, the scenes themselves must keep their numbers.
    const Program* previous = inference.options.previous;
    const bool keeps_numbers =
        previous != nullptr && previous->code->lineage && previous->code->lineage->mixes_scenes;
    const std::vector<std::string> kept = keeps_numbers
                                              ? previous->layout->find_names(scene_kind)->names
                                              : std::vector<std::string>{};
    Layout& layout = inference.types.layout;
    layout.name_lists.push_back({std::string(scene_kind), std::vector<std::string>(kept.size())});
    for (const syntax::Section& scene : inference.script.tree.scenes) {
        const auto found = std::ranges::find(kept, scene.name.text);
        const std::size_t number =
            found != kept.end() ? found - kept.begin() : layout.name_lists.back().names.size();
        define_name(inference.types, scene.name, number);
        layout.scenes.emplace_back(scene.name.text);
        layout.scene_values.push_back(name_value(number));
    }
}

void number_assets(Inference& inference) {
    const std::vector<syntax::Asset>& sources = inference.script.tree.assets;
    std::vector<Asset>& assets = inference.types.program.assets;
    std::map<std::pair<std::string, std::string>, std::uint32_t> known;
    std::map<std::string, std::uint32_t> highest;
    if (inference.options.previous != nullptr) {
        for (const Asset& asset : inference.options.previous->assets) {
            known[{asset.keyword, asset.name}] = asset.number;
            highest[asset.keyword] = std::max(highest[asset.keyword], asset.number);
        }
    }
    std::map<std::string_view, Place> singles;
    for (const syntax::Asset& source : sources) {
        Asset asset{.keyword = std::string(source.keyword.text),
                    .name = std::string(source.name.text),
                    .form = std::string(source.form.text)};
        const auto before = known.find({asset.keyword, asset.name});
        asset.number = before != known.end() ? before->second : ++highest[asset.keyword];
        asset.location =
            inference.sources.locate(asset.name.empty() ? source.keyword.place : source.name.place);
        if (asset.name.empty() &&
            !singles.try_emplace(source.keyword.text, source.keyword.place).second) {
            inference.reporter.error(
                source.keyword.span(), fmt::format("`{}` is declared twice", asset.keyword),
                "the first is at " + inference.reporter.line_of(singles[source.keyword.text]));
        }
        assets.push_back(std::move(asset));
    }
    for (const AssetKind& kind : inference.script.host.asset_kinds) {
        inference.types.layout.name_lists.push_back(
            {kind.keyword, std::vector<std::string>(highest[kind.keyword] + 1)});
        for (std::size_t index = 0; index < assets.size(); ++index)
            if (assets[index].keyword == kind.keyword)
                define_name(inference.types, sources[index].name, assets[index].number);
    }
}

void fill_assets(Inference& inference) {
    const Resolved& script = inference.script;
    PropertyReader properties(inference);
    for (std::size_t index = 0; index < script.tree.assets.size(); ++index) {
        const syntax::Asset& source = script.tree.assets[index];
        Asset& asset = inference.types.program.assets[index];
        const AssetKind& kind =
            *std::ranges::find(script.host.asset_kinds, asset.keyword, &AssetKind::keyword);
        const auto form = kind.single ? kind.forms.begin()
                                      : std::ranges::find(kind.forms, asset.form, &AssetForm::name);
        if (form == kind.forms.end()) {
            inference.reporter.error(
                source.file ? source.file->span : source.form.span(),
                source.file ? fmt::format("a {} does not come from a file", kind.keyword)
                            : fmt::format("`{}` is not a kind of {}", asset.form, kind.keyword),
                hint_among(asset.form, kind.forms));
            continue;
        }
        asset.form = form->name;
        if (source.file) {
            try {
                asset.file = name_beside(source.script, script.tree.text_of(*source.file));
            } catch (const Error& error) {
                inference.reporter.error(source.file->span, error.diagnostic().message,
                                         error.diagnostic().hint);
            }
        }
        asset.properties = properties.read(source.properties, form->properties,
                                           asset.form.empty() ? asset.keyword : asset.form);
    }
}

} // namespace afterglow::vm::check
