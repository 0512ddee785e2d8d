#include "check/builder.hpp"
#include "check/guesses.hpp"
#include "check/usage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::vm::check {

Value Builder::call(const Source& source, Block* into) {
    const syntax::Name& name = source.name;
    // Only a function can be called, so a variable named `count` leaves `count(pool)` usable.
    const Global* own = compilation_.find_own(name.text);
    if (own != nullptr && own->what == Global::What::function)
        return call_function(source, tree_.functions[own->index]);
    const Global* global = compilation_.find_in_host(name.text);
    const std::span<const Builtin> overloads = find_builtins(name.text);
    const auto builtin = std::ranges::find_if(overloads, [&](const Builtin& each) {
        return !each.is_value() && each.takes(source.operands.size());
    });
    if (tree_.doubtful.contains(name.text) && own == nullptr)
        return {};
    if (global != nullptr && global->what == Global::What::host_function)
        return call_host(name, source.operands, global->index);
    if (builtin != overloads.end() && !builtin->is_statement())
        return call_builtin(source, *builtin);
    if (builtin != overloads.end() && into != nullptr) {
        builtin_statement(source, *builtin, *into);
        return {};
    }

    if (builtin != overloads.end()) {
        reporter_.error(name.span(), fmt::format("`{}` gives no value", name.text),
                        "make it a statement of its own");
    } else if (!overloads.empty() && !overloads[0].is_value()) {
        std::string forms;
        for (const Builtin& overload : overloads)
            forms += fmt::format("{}`{}`", forms.empty() ? "" : " or ", usage(overload));
        return wrong_count(name, source.operands, forms);
    } else if (global != nullptr && global->what == Global::What::host_iterator) {
        reporter_.error(
            name.span(), fmt::format("`{}` stands only in a `for`", name.text),
            fmt::format("write `{}`", usage(compilation_.host.iterators[global->index])));
    } else if (global != nullptr || !overloads.empty() || is_own(name.text)) {
        reporter_.error(name.span(), fmt::format("`{}` is not a function", name.text),
                        "write it without the brackets");
    } else {
        unknown_name(name, "function");
    }
    for (const Source& argument : source.operands)
        expression(argument);
    return {};
}

Value Builder::wrong_count(const syntax::Name& name, std::span<const Source> given,
                           const std::string& forms) {
    reporter_.error(name.span(),
                    fmt::format("`{}` does not take {} argument{}", name.text, given.size(),
                                given.size() == 1 ? "" : "s"),
                    "it is " + forms);
    for (const Source& argument : given)
        expression(argument);
    return {};
}

Value Builder::default_value(const syntax::Storage& parameter) {
    return parameter.initial ? compilation_.constant(*parameter.initial, "a default value")
                             : Value{};
}

Value Builder::call_function(const Source& source, const syntax::Function& function) {
    const std::vector<syntax::Storage>& parameters = function.parameters;
    const std::size_t count = source.operands.size();
    if (count > parameters.size() || (count < parameters.size() && !parameters[count].initial)) {
        std::string names;
        for (const syntax::Storage& parameter : parameters) {
            names += fmt::format("{}{}{}", names.empty() ? "" : ", ", parameter.name.text,
                                 parameter.initial ? "?" : "");
        }
        return wrong_count(source.name, source.operands,
                           fmt::format("`{}({})`", function.name.text, names));
    }
    Expression code{.op = Op::call, .place = source.name.place};
    std::vector<Kind> kinds;
    std::vector<std::pair<Place, Value>> plain_arguments; // For what they hold, without their code.
    // A mark is read where the function stands, and may name a pool among the earlier parameters.
    Builder callee(compilation_);
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const syntax::Storage& parameter = parameters[index];
        const Source& given = index < count       ? source.operands[index]
                              : parameter.initial ? *parameter.initial
                                                  : source;
        const std::optional<Sort> sort = marked_sort(parameter);
        Value argument = index >= count ? default_value(parameter)
                         : sort         ? of_sort(given, *sort)
                                        : expression(given);
        if (!sort && !parameter.mark.text.empty()) {
            const Kind wanted = callee.marked_kind(parameter.mark);
            argument = {wanted, convert(std::move(argument), wanted, given)};
        } else if (argument.kind.is(Sort::details)) {
            argument = mismatch(given, "a value", argument.kind, "pass its fields one by one");
        }
        if (argument.kind.is(Sort::pool) || argument.kind.is(Sort::unknown))
            callee.scope_.add({parameter.name, {argument.kind}});
        kinds.push_back(argument.kind);
        if (argument.kind.is_plain()) {
            Value& held =
                plain_arguments.emplace_back(parameter.name.place, Value{argument.kind}).second;
            held.code = argument.code.is_constant() ? argument.code : held.code;
            held.holder = argument.holder;
            held.known = argument.known;
        }
        if (!argument.kind.is_static())
            code.operands.push_back(std::move(argument.code));
    }
    if (probing_)
        return {};
    const Instance& instance = compilation_.instance(function, std::move(kinds), code.place);
    code.index = instance.index;
    for (const auto& [place, argument] : plain_arguments)
        compilation_.inference.note_store({place, instance.copy}, argument);
    check_items_given(instance, code);
    return {instance.result, std::move(code), {function.name.place, instance.copy}};
}

void Builder::check_plain_argument(std::string_view name, const Source& given,
                                   const std::vector<Parameter>& parameters, std::size_t index) {
    using syntax::ExpressionKind;
    const Parameter& parameter = parameters[index];
    const auto form = [&] { return fmt::format("it is `{}`", usage(name, parameters)); };
    if (parameter.kind == ParameterKind::string) {
        if (given.kind == ExpressionKind::number && given.number != 0)
            mismatch(given, "a string", {}, form() + "; a string is in double quotes");
    } else if (given.kind == ExpressionKind::string) {
        const std::string hint = host_hint(compilation_.host, fmt::format("({})", parameter.name));
        mismatch(given, "a number", {Sort::string}, hint.empty() ? form() : hint);
    } else if (given.kind == ExpressionKind::name && !is_own(given.name.text)) {
        for (const Parameter& other : parameters) {
            if (&other != &parameter && std::ranges::count(other.choices, given.name.text) > 0) {
                reporter_.error(given.span,
                                fmt::format("`{}` is meant for `{}`, but stands for `{}` here",
                                            given.name.text, other.name, parameter.name),
                                form());
            }
        }
    }
}

std::optional<std::vector<Value>>
Builder::host_arguments(std::string_view name, std::span<const Source> given,
                        const std::vector<Parameter>& parameters) {
    if (given.size() > parameters.size())
        return std::nullopt;
    std::vector<Value> arguments;
    for (const Parameter& parameter : std::span(parameters).subspan(given.size()))
        if (!parameter.fallback)
            return std::nullopt;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const ParameterKind kind = parameters[index].kind;
        if (index >= given.size()) {
            arguments.push_back(
                number_value(emit::constant(parameters[index].fallback.value_or(0))));
        } else if (kind == ParameterKind::number || kind == ParameterKind::string) {
            arguments.push_back(number_value(kind == ParameterKind::string ? as_text(given[index])
                                                                           : number(given[index])));
            check_plain_argument(name, given[index], parameters, index);
        } else {
            arguments.push_back(of_sort(given[index], kind == ParameterKind::array  ? Sort::array
                                                      : kind == ParameterKind::pool ? Sort::pool
                                                                                    : Sort::item));
        }
    }
    return arguments;
}

Kind Builder::item_of(const Value& argument) {
    return argument.kind.is(Sort::pool) || argument.kind.is(Sort::item)
               ? Kind{Sort::item, argument.kind.index}
               : unknown_kind;
}

Value Builder::call_host(const syntax::Name& name, std::span<const Source> given,
                         std::uint32_t index) {
    const Function& function = compilation_.host.functions[index];
    std::optional<std::vector<Value>> arguments =
        host_arguments(name.text, given, function.parameters);
    if (!arguments)
        return wrong_count(name, given, fmt::format("`{}`", usage(function)));
    Value result = number_value(emit::node(Op::host_call, index, name.place));
    if (function.item_of)
        result.kind = item_of((*arguments)[*function.item_of]);
    for (Value& argument : *arguments)
        result.code.operands.push_back(std::move(argument.code));
    if (!function.answers.empty()) {
        const std::uint32_t answers = probing_ ? 0 : compilation_.answers_of(function);
        result = {{Sort::string},
                  emit::node(Op::element, answers, name.place, std::move(result.code))};
    }
    return result;
}

} // namespace afterglow::vm::check
