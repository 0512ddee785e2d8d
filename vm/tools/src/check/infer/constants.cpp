#include "afterglow/core/tiny_numbers.hpp"
#include "check/infer/declarations.hpp"
#include "check/infer/rules.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::check {
namespace {

Value probe(Context& context, const Source& source) {
    context.is_probe = true;
    const Value value = check_expression(context, source);
    return context.uses_unknown && !value.constant ? Value{} : value;
}

} // namespace

Value constant_value(Inference& inference, const Source& source, std::string_view what) {
    Context context{inference, &inference.types.bodies.front()};
    context.reports = context.counts_nodes = true;
    const Value value = probe(context, source);
    if (value.constant)
        return value;
    const auto report = [&inference, &source, what] {
        inference.reporter.error(
            source.span, fmt::format("{} must be known before the game runs", what),
            "use numbers, maths and constant `inline`s, or assign it in `start { … }`");
    };
    if (!value.is(Sort::unknown))
        report();
    else if (!inference.report_unknown_value)
        inference.report_unknown_value = report;
    return {};
}

void probe_inline(Context& context, const Symbol& symbol) {
    if (symbol.original != 0) {
        const auto first = inline_value(context.inference, context.script.symbols[symbol.original]);
        if (first && first->constant)
            return context.holders.define(symbol.name.symbol, *first);
    }
    Value value = probe(context, *symbol.definition);
    const std::map<std::string, float>& overrides = context.inference.options.overrides;
    if (value.constant && value.is(Sort::number) && !overrides.empty()) {
        if (const auto given = overrides.find(std::string(symbol.name.text));
            given != overrides.end()) {
            value.constant = flush_tiny(given->second);
            if ((value.holds & holds::any_name) == 0)
                value.holds = number_value(value.constant).holds;
        }
    }
    if (context.uses_inline)
        context.inference.derived.insert(symbol.name.symbol);
    context.holders.define(symbol.name.symbol, value);
}

std::optional<Value> inline_value(Inference& inference, const Symbol& symbol) {
    Progress& progress = inference.progress[symbol.name.symbol];
    if (progress == Progress::waiting) {
        // Its errors are left to its constraint, since they may depend on what is learned later.
        progress = Progress::working;
        Context context{inference, &inference.types.bodies.front()};
        probe_inline(context, symbol);
        progress = progress == Progress::working ? Progress::done : progress;
    } else if (progress == Progress::working) {
        progress = Progress::circular;
        inference.reporter.error(
            symbol.name.span(),
            fmt::format("`{}` is defined in terms of itself", symbol.name.text));
    }
    if (progress == Progress::circular)
        return std::nullopt;
    return inference.types.holders.read(symbol.name.symbol);
}

Value default_value(Inference& inference, const syntax::Storage& parameter) {
    Holders& holders = inference.types.holders;
    const SymbolId symbol = parameter.name.symbol;
    if (std::exchange(inference.progress[symbol], Progress::done) == Progress::waiting) {
        holders.define(symbol, {}); // For a default that leads back to itself.
        if (parameter.initial)
            holders.define(symbol,
                           constant_value(inference, *parameter.initial, "a default value"));
    }
    return holders[symbol];
}

void list_constants(Inference& inference) {
    for (const syntax::Definition& definition : inference.script.tree.inlines) {
        const syntax::Name& name = definition.name;
        const Symbol& symbol = inference.script[name];
        const Value value = inline_value(inference, symbol).value_or(Value{});
        if (value.kind.is_plain() && value.constant && !symbol.is_repeat) {
            inference.types.program.constants.push_back({std::string(name.text), *value.constant,
                                                         inference.sources.locate(name.place),
                                                         inference.derived.contains(name.symbol)});
        }
    }
}

} // namespace afterglow::vm::check
