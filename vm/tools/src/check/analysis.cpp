#include "afterglow/vm/analysis.hpp"

#include "check/stages.hpp"
#include "check/usage.hpp"

namespace afterglow::vm {
namespace {

using namespace check;

/// 0 if there is no such file or line.
Place place_of(const SourceMap& sources, const Location& location) {
    const SourceMap::File* file = sources.find(location.file);
    if (file == nullptr || location.line == 0 || location.line > file->line_starts.size())
        return 0;
    const std::string& text = file->text;
    std::uint32_t offset = file->line_starts[location.line - 1];
    for (std::uint32_t column = 1; column < location.column; ++column) {
        if (offset == text.size() || text[offset] == '\n')
            break;
        ++offset;
        while ((text[offset] & 0xc0) == 0x80) // The further bytes of a UTF-8 character.
            ++offset;
    }
    return file->first + offset;
}

Place end_of(const syntax::Name& name) {
    return name.place + static_cast<Place>(name.text.size());
}

/// A function has a body for each list of kinds that it is called with. This gives the first answer
/// of `kind_in`, among the bodies of `routine`, that is not unknown.
template <typename KindIn>
Kind first_known(const Types& types, std::uint32_t routine, const KindIn& kind_in) {
    for (const Body& body : types.bodies)
        if (body.routine == routine && body.is_used && !kind_in(body).is(Sort::unknown))
            return kind_in(body);
    return unknown_kind;
}

/// What stands before the dot of a field.
Kind owner_of(const Types& types, const Mention& field) {
    return first_known(
        types, field.routine,
        [&](const Body& body) { return body.facts[field.field->operands[0].id].kind; });
}

SymbolId symbol_of(const Checked& checked, const Mention& mention) {
    if (mention.field == nullptr)
        return mention.name.symbol;
    if (const Kind owner = owner_of(checked.types, mention); owner.is(Sort::item))
        for (const syntax::Storage& field : checked.tree.pools[owner.index].fields)
            if (field.name.text == mention.name.text)
                return field.name.symbol;
    return 0;
}

SymbolId symbol_at_place(const Checked& checked, Place place) {
    for (const Mention& mention : checked.resolved.mentions)
        if (place >= mention.name.place && place <= end_of(mention.name))
            return symbol_of(checked, mention);
    return 0;
}

std::string type_of(const Checked& checked, const Symbol& symbol) {
    const Resolved& script = checked.resolved;
    const Types& types = checked.types;
    if (symbol.is_local()) {
        return describe(script, first_known(
                                    types, symbol.routine,
                                    [&](const Body& body) {
                                        return types.holders[body.holder_of(symbol)].kind;
                                    }));
    }
    switch (symbol.kind) {
    case SymbolKind::host_constant:
        return describe(script, {Sort::number});
    case SymbolKind::variable:
    case SymbolKind::field:
    case SymbolKind::global_inline:
        return types.bodies.empty() ? "" : describe(script, types.holders[symbol.name.symbol].kind);
    case SymbolKind::asset:
        return std::string(checked.tree.assets[symbol.index].keyword.text);
    default:
        return usage(script, symbol);
    }
}

SymbolInfo info_of(const Checked& checked, const Symbol& symbol) {
    return {std::string(symbol.name.text), symbol.kind, type_of(checked, symbol),
            checked.sources.locate(symbol.name.place)};
}

bool is_in_sight(const syntax::Tree& tree, const Symbol& symbol, Place place) {
    if (!symbol.is_local())
        return !symbol.is(SymbolKind::unknown) && !symbol.is(SymbolKind::field);
    return end_of(symbol.name) < place &&
           std::ranges::none_of(tree.regions, [&](const syntax::Region& region) {
               return region.holds(symbol.name.place) ? !region.holds(place)
                                                      : region.is_routine && region.holds(place);
           });
}

std::vector<SymbolInfo> fields_of(const Checked& checked, Kind owner) {
    std::vector<SymbolInfo> fields;
    if (owner.is(Sort::item))
        for (const syntax::Storage& field : checked.tree.pools[owner.index].fields)
            fields.push_back(info_of(checked, checked.resolved[field.name]));
    else if (owner.is(Sort::details))
        for (const std::string& name : field_names(checked.resolved, owner))
            fields.push_back({name, SymbolKind::field, describe(checked.resolved, {Sort::number})});
    return fields;
}

} // namespace

Analysis::Analysis(const GameFiles& files, std::string_view script, const Host& host)
    : checked_(
          std::make_shared<const Checked>(files, script, host, CompileOptions{}, diagnostics_)) {}

std::optional<SymbolInfo> Analysis::symbol_at(const Location& place) const {
    const SymbolId symbol = symbol_at_place(*checked_, place_of(checked_->sources, place));
    if (symbol == 0)
        return std::nullopt;
    return info_of(*checked_, checked_->resolved.symbols[symbol]);
}

std::vector<Location> Analysis::references(const Location& place) const {
    const SymbolId symbol = symbol_at_place(*checked_, place_of(checked_->sources, place));
    std::set<Place> places;
    for (const Mention& mention : checked_->resolved.mentions)
        if (symbol != 0 && symbol_of(*checked_, mention) == symbol)
            places.insert(mention.name.place);
    std::vector<Location> locations;
    locations.reserve(places.size());
    for (const Place each : places)
        locations.push_back(checked_->sources.locate(each));
    return locations;
}

std::vector<SymbolInfo> Analysis::outline(std::string_view file) const {
    std::vector<SymbolInfo> symbols;
    for (const Symbol& symbol : checked_->resolved.symbols)
        if (symbol.name.place != 0 && !symbol.is_local() && symbol.original == 0 &&
            checked_->sources.locate(symbol.name.place).file == file)
            symbols.push_back(info_of(*checked_, symbol));
    std::ranges::sort(symbols, {}, [](const SymbolInfo& symbol) {
        return std::pair(symbol.definition.line, symbol.definition.column);
    });
    return symbols;
}

std::vector<SymbolInfo> Analysis::completions(const Location& place) const {
    const Place at = place_of(checked_->sources, place);
    for (const Mention& mention : checked_->resolved.mentions) {
        if (mention.field == nullptr)
            continue;
        const syntax::Span owner = mention.field->operands[0].span;
        if (at > owner.place + owner.length && at <= end_of(mention.name))
            return fields_of(*checked_, owner_of(checked_->types, mention));
    }
    // Later symbols hide earlier ones: the built-ins come first, and the locals last.
    std::vector<SymbolInfo> names;
    std::unordered_set<std::string_view> taken;
    const std::vector<Symbol>& symbols = checked_->resolved.symbols;
    for (auto symbol = symbols.rbegin(); symbol != symbols.rend(); ++symbol)
        if (is_in_sight(checked_->tree, *symbol, at) && taken.insert(symbol->name.text).second)
            names.push_back(info_of(*checked_, *symbol));
    return names;
}

} // namespace afterglow::vm
