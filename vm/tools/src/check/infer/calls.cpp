#include "check/infer/declarations.hpp"
#include "check/infer/rules.hpp"
#include "check/resolve/guesses.hpp"
#include "check/usage.hpp"
#include "code_builder.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

namespace afterglow::vm::check {
namespace {

/// The mark of a parameter or a result may name a pool among the `earlier` parameters.
Kind marked_in_signature(Context& context, const syntax::Name& mark,
                         const std::vector<Kind>& earlier) {
    const Symbol& symbol = context.script[mark];
    return marked_kind(context, mark, symbol.is_local() ? earlier[symbol.index] : Kind{});
}

std::uint32_t body_of(Context& context, const syntax::Function& function, std::vector<Kind> kinds,
                      Place call) {
    std::optional<Kind> result;
    if (!function.mark.text.empty())
        result = marked_in_signature(context, function.mark, kinds);
    return context.inference.body_for(context.script[function.name].routine, std::move(kinds),
                                      result, call);
}

/// `given` is null where the default value is taken.
Value check_argument(Context& context, const syntax::Storage& parameter, const Source* given,
                     const std::vector<Kind>& earlier) {
    const std::optional<SymbolKind> demand = context.script.demanded_by(parameter);
    const Value value = given == nullptr ? default_value(context.inference, parameter)
                        : demand         ? check_sort(context, *given,
                                              demand == SymbolKind::pool ? Sort::pool : Sort::array)
                                         : check_expression(context, *given);
    const Source& source = given != nullptr ? *given : *parameter.initial;
    if (!demand && !parameter.mark.text.empty()) {
        const Kind wanted = marked_in_signature(context, parameter.mark, earlier);
        require_kind(context, value, wanted, source);
        return {wanted};
    }
    if (value.is(Sort::details))
        return context.mismatch(source, "a value", value.kind, "pass its fields one by one");
    return value;
}

/// Whether it may yet turn out to be of another kind: nothing but 0 is known to come to it, or it
/// counts as a number although only strings have, as `test ? unset : "none"` does.
bool is_undecided(const Value& value) {
    const Holds unclear = value.is(Sort::number) ? holds::zero | holds::string : holds::zero;
    return value.kind == pending_kind ||
           (value.kind.is_plain() && !value.constant && (value.holds & ~unclear) == 0);
}

Value check_function_call(Context& context, const Source& call, const syntax::Function& function,
                          std::uint32_t& callee) {
    std::vector<Value> arguments;
    std::vector<Kind> kinds;
    for (std::size_t index = 0; index < function.parameters.size(); ++index) {
        const Source* given = index < call.operands.size() ? &call.operands[index] : nullptr;
        arguments.push_back(check_argument(context, function.parameters[index], given, kinds));
        kinds.push_back(arguments.back().kind);
    }
    context.has_effects = true;
    if (context.is_probe)
        return {};
    if (call.depth > context.forcing.depth && std::ranges::any_of(arguments, is_undecided)) {
        context.postponed_depth =
            std::min(call.depth, context.postponed_depth.value_or(call.depth));
        if (!context.forcing.passes_unknown)
            return {pending_kind};
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            if (is_undecided(arguments[index])) {
                arguments[index] = {pending_kind};
                kinds[index] = pending_kind;
            }
        }
    }
    callee = body_of(context, function, std::move(kinds), call.name.place);
    context.calls.push_back({callee, call.name.place});
    const Body& body = context.inference.types.bodies[callee];
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Value& argument = arguments[index];
        context.holders.include(body.holder_of(context.script[function.parameters[index].name]),
                                argument.holds | (argument.is(Sort::string) ? holds::string : 0));
    }
    return context.holders.read(body.result);
}

/// Reports what is a number by its kind, but cannot have been meant for this parameter.
void check_intent(Context& context, const Source& call, const std::vector<Parameter>& parameters,
                  std::size_t index) {
    using syntax::ExpressionKind;
    const Source& given = call.operands[index];
    const Parameter& parameter = parameters[index];
    const auto form = [&] { return fmt::format("it is `{}`", usage(call.name.text, parameters)); };
    if (parameter.kind == ParameterKind::string) {
        if (given.kind == ExpressionKind::number && given.number != 0)
            context.mismatch(given, "a string", {}, form() + "; a string is in double quotes");
    } else if (given.kind == ExpressionKind::string) {
        const std::string hint =
            host_hint(context.script.host, fmt::format("({})", parameter.name));
        context.mismatch(given, "a number", {Sort::string}, hint.empty() ? form() : hint);
    } else if (is_name(given) && !context.script[given.name].is_own()) {
        for (const Parameter& other : parameters) {
            if (&other != &parameter && std::ranges::count(other.choices, given.name.text) > 0) {
                context.error(given.span,
                              fmt::format("`{}` is meant for `{}`, but stands for `{}` here",
                                          given.name.text, other.name, parameter.name),
                              form());
            }
        }
    }
}

Value check_measure(Context& context, const Source& given, Rule rule) {
    const Value value = check_expression(context, given);
    if (rule == Rule::length && value.may_be_string()) {
        context.has_effects |= !value.constant;
        if (!value.constant)
            return number_value();
        const std::string text = context.inference.types.strings.text_of(*value.constant);
        return number_value(utf8::unchecked::distance(text.begin(), text.end()));
    }
    if (!value.is(Sort::array)) {
        return context.mismatch(
            given, rule == Rule::length ? "an array or a string" : "an array", value.kind,
            value.is(Sort::pool) ? "there are `count(pool)` and `capacity(pool)`" : "");
    }
    const Array& array = sized_array(context.inference, value.kind.index);
    return number_value(rule == Rule::length  ? array.size()
                        : rule == Rule::width ? array.width
                                              : array.height);
}

Value check_formula(Context& context, const Source& call, const Builtin& builtin) {
    std::vector<Expression> constants;
    Holds given = 0;
    for (const Source& argument : call.operands) {
        const Value value = check_number(context, argument);
        given |= value.holds;
        if (value.constant)
            constants.push_back(emit::constant(*value.constant));
    }
    Value result = number_value();
    if (bytecode::operation(builtin.op).kind == bytecode::OpKind::maths &&
        constants.size() == call.operands.size())
        result = number_value(formula(builtin, std::move(constants), 0).value);
    // `min` and `max` give one of their arguments, as in `farthest = max(farthest, scene)`.
    if (builtin.rule == Rule::chain)
        result.likely = result.holds = given;
    return result;
}

void check_copy(Context& context, const Source& call) {
    const Value to = check_sort(context, call.operands[0], Sort::array);
    const Value from = check_sort(context, call.operands[1], Sort::array);
    if (!to.is(Sort::array) || !from.is(Sort::array))
        return;
    const Value written = read_cell(context, to.kind);
    Value read = read_cell(context, from.kind);
    const Array& target = sized_array(context.inference, to.kind.index);
    const Array& origin = sized_array(context.inference, from.kind.index);
    const bool columns_line_up = (target.rank == 2 && origin.rank == 2) ||
                                 target.width == origin.width ||
                                 (target.height == 1 && origin.height == 1);
    if (columns_line_up) {
        context.holders.copy_columns(written.holder, read.holder);
        read.holds = 0;
    }
    check_store(context, written, read, call.operands[1]);
}

Value check_built_in(Context& context, const Source& call, const Builtin& builtin) {
    const std::span<const Source> given = call.operands;
    context.has_effects |= bytecode::operation(builtin.op).kind == bytecode::OpKind::effect;
    std::size_t insertions = 0;
    switch (builtin.rule) {
    case Rule::length:
    case Rule::width:
    case Rule::height:
        return check_measure(context, given[0], builtin.rule);
    case Rule::capacity:
    case Rule::of_pool:
    case Rule::clear: {
        const Value pool = check_sort(context, given[0], Sort::pool);
        if (!pool.is(Sort::pool))
            return pool;
        if (builtin.rule == Rule::capacity)
            return number_value(sized_pool(context.inference, pool.kind.index).capacity);
        return builtin.op == Op::spawn ? Value{item_of(pool.kind)} : number_value();
    }
    case Rule::alive:
    case Rule::remove:
        if (syntax::is_literal_zero(given[0]))
            return number_value(0);
        [[fallthrough]];
    case Rule::teleport:
        check_sort(context, given[0], Sort::item);
        break;
    case Rule::done:
    case Rule::restart:
        if (given.size() == 2)
            check_sort(context, given[1], Sort::item);
        break;
    case Rule::slice:
        if (const Value string = check_scalar(context, given[0]); !string.may_be_string())
            context.mismatch(given[0], "a string", string.kind);
        for (const Source& bound : given.subspan(1))
            check_number(context, bound);
        return text_value();
    case Rule::every:
        context.has_effects |= !check_number(context, given[0]).constant;
        break;
    case Rule::assertion:
        check_scalar(context, given[0]);
        [[fallthrough]];
    case Rule::print:
        for (const Source& part : given.subspan(builtin.rule == Rule::print ? 0 : 1))
            check_insertions(context, part, insertions);
        break;
    case Rule::fill: {
        const Value array = check_sort(context, given[0], Sort::array);
        const Value value = check_scalar(context, given[1]);
        if (array.is(Sort::array))
            check_store(context, read_cell(context, array.kind), value, given[1]);
        break;
    }
    case Rule::copy:
        check_copy(context, call);
        break;
    default:
        return check_formula(context, call, builtin);
    }
    return number_value();
}

} // namespace

Value check_call(Context& context, const Source& call, std::uint32_t& callee) {
    const Resolved& script = context.script;
    const Symbol& symbol = script[call.name];
    if (symbol.is(SymbolKind::function))
        return check_function_call(context, call, script.tree.functions[symbol.index], callee);
    if (symbol.is(SymbolKind::built_in))
        return check_built_in(context, call, builtins()[symbol.index]);
    if (!symbol.is(SymbolKind::host_function)) {
        for (const Source& argument : call.operands)
            check_expression(context, argument);
        return {};
    }
    const Function& function = script.host.functions[symbol.index];
    const std::vector<Kind> kinds = check_host_arguments(context, call, function.parameters);
    context.has_effects = true;
    if (!function.answers.empty())
        return text_value();
    return function.item_of ? Value{item_of(kinds[*function.item_of])} : number_value();
}

std::vector<Kind> check_host_arguments(Context& context, const Source& call,
                                       const std::vector<Parameter>& parameters) {
    std::vector<Kind> kinds(parameters.size());
    for (std::size_t index = 0; index < call.operands.size(); ++index) {
        const ParameterKind kind = parameters[index].kind;
        if (kind == ParameterKind::number || kind == ParameterKind::string) {
            check_number(context, call.operands[index]);
            check_intent(context, call, parameters, index);
        } else {
            const Sort sort = kind == ParameterKind::array  ? Sort::array
                              : kind == ParameterKind::pool ? Sort::pool
                                                            : Sort::item;
            kinds[index] = check_sort(context, call.operands[index], sort).kind;
        }
    }
    return kinds;
}

Kind item_of(Kind owner) {
    return owner.is(Sort::pool) ? Kind{Sort::item, owner.index} : owner;
}

Kind marked_kind(Context& context, const syntax::Name& mark, Kind local) {
    const Resolved& script = context.script;
    if (mark.symbol == 0)
        return unknown_kind;
    if (script[mark].is_local() && (local.is(Sort::pool) || local.is(Sort::unknown)))
        return item_of(local);
    if (const Symbol& pool = script.symbols[script.find_global(mark.text)];
        pool.is(SymbolKind::pool))
        return {Sort::item, pool.index};
    if (context.fail_at(mark.place))
        refuse_mark(script.tree, mark, context.inference.reporter);
    return pending_kind;
}

std::uint32_t body_of_unused(Context& context, const syntax::Function& function) {
    std::vector<Kind> kinds;
    kinds.reserve(function.parameters.size());
    for (const syntax::Storage& parameter : function.parameters)
        kinds.push_back(marked_in_signature(context, parameter.mark, kinds));
    return body_of(context, function, std::move(kinds), function.name.place);
}

} // namespace afterglow::vm::check
