// Functions, their calls and their inlining, and calls of the host.
#include "afterglow/vm/machine.hpp"
#include "lower/lowering.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::lower {
namespace {

bool inlines(Context& context, std::uint32_t callee) {
    constexpr std::uint32_t max_nesting = 8;
    constexpr std::uint32_t tiny = 12;
    constexpr std::uint32_t max_recursive_size = 100;
    const FunctionFacts& facts = context.program.facts[callee];
    if (context.active->nesting >= max_nesting)
        return false;
    if (facts.recursive) {
        // Each level of recursion in line halves the calls.
        return context.active->nesting < (facts.inlined_size <= max_recursive_size / 3 ? 2U : 1U) &&
               facts.component == context.function.component &&
               facts.inlined_size <= max_recursive_size && context.program.may_grow(facts.size);
    }
    return facts.inlined_size <= tiny ||
           (context.is_hot() && facts.inlined_size <= max_inlined_size &&
            context.program.may_grow(facts.size));
}

void activate(Context& context, Activation& activation, const std::vector<Value>& arguments) {
    const bytecode::Function& source = context.program.code.functions[activation.source];
    activation.first_local = static_cast<std::uint32_t>(context.function.locals.size());
    activation.bound.assign(source.locals.size(), none);
    for (std::uint32_t index = 0; index < source.locals.size(); ++index) {
        const Type type = type_of(source.locals[index].type);
        const std::uint32_t variable = context.function.add_local(type, source.locals[index].name);
        if (index >= arguments.size()) {
            if (context.loop_depth > 0)
                context.builder.set(variable, context.function.constant(type, 0));
        } else if (context.program.facts[activation.source].stores[index] == 0) {
            activation.bound[index] = arguments[index];
        } else {
            context.builder.set(variable, arguments[index]);
        }
    }
    activation.witnesses.insert(activation.witnesses.begin(), arguments.begin(),
                                arguments.begin() +
                                    std::min(source.parameters, ir::max_shown_arguments));

    Activation* const outer = std::exchange(context.active, &activation);
    lower_block(context, source.body);
    if (context.builder.reachable())
        leave(context, context.function.constant(type_of(source.result), 0));
    context.active = outer;
}

} // namespace

Value lower_call(Context& context, const Expression& expression, std::optional<Outcomes> outcomes) {
    const bytecode::Function& callee = context.program.code.functions[expression.index];
    const FunctionFacts& facts = context.program.facts[expression.index];
    std::vector<Value> arguments;
    arguments.reserve(callee.parameters + 1);
    for (std::uint32_t index = 0; index < callee.parameters; ++index)
        arguments.push_back(
            lower_value(context, expression.operands[index], type_of(callee.locals[index].type)));

    Value depth = context.active->depth;
    if (facts.counts_depth) {
        // A function with many locals counts for several, which bounds the stack's size.
        constexpr std::size_t locals_in_a_level = 256;
        const auto levels = static_cast<std::int32_t>(1 + callee.locals.size() / locals_in_a_level);
        depth = context.builder.emit(Opcode::add, depth, context.function.integer(levels));
        context.emit_at({.fault = ir::Fault::depth, .place = expression.place},
                        {.opcode = Opcode::check,
                         .condition = Condition::less_equal,
                         .operands = {depth, context.function.integer(max_call_depth)}});
    }

    if (!inlines(context, expression.index)) {
        if (facts.needs_depth)
            arguments.push_back(depth);
        return context.emit_at({.place = expression.place},
                               {.opcode = Opcode::call,
                                .type = type_of(callee.result),
                                .immediate = context.program.function_for(expression.index, false),
                                .operands = std::move(arguments)});
    }

    Activation activation{
        .source = expression.index,
        .caller = context.add_site({.place = expression.place, .caller = context.active->caller}),
        .nesting = context.active->nesting + 1,
        .depth = depth,
        .witnesses = context.active->witnesses,
        .result = context.function.add_local(type_of(callee.result)),
        .outcomes = outcomes};
    activate(context, activation, arguments);
    if (outcomes ? outcomes->if_true->empty() && outcomes->if_false->empty()
                 : activation.exit.empty()) {
        // It never returns, but the expression around the call still needs somewhere to be.
        context.builder.begin(context.function.add_block());
        return context.function.constant(type_of(callee.result), 0);
    }
    if (outcomes)
        return none;
    const bool has_one_exit = activation.exit.size() == 1;
    context.builder.place(activation.exit);
    return has_one_exit ? activation.returned : context.builder.get(activation.result);
}

void lower_function(Context& context, bool is_entry) {
    const bytecode::Function& source = context.program.code.functions[context.function.source];
    context.function.values.reserve(2 * context.program.facts[context.function.source].size);
    context.builder.begin(context.function.add_block());
    const auto add_parameter = [&](Type type) {
        context.function.parameters.push_back(type);
        return context.builder.emit(Opcode::parameter, type, {},
                                    context.function.parameters.size() - 1);
    };
    std::vector<Value> arguments;
    arguments.reserve(source.parameters);
    for (std::uint32_t index = 0; index < source.parameters; ++index)
        arguments.push_back(add_parameter(type_of(source.locals[index].type)));
    context.function.result = type_of(source.result);
    const bool is_given_depth =
        !is_entry && context.program.facts[context.function.source].needs_depth;
    Activation activation{.source = context.function.source,
                          .depth = is_given_depth ? add_parameter(Type::integer)
                                                  : context.function.integer(0)};
    activate(context, activation, arguments);
}

Value lower_host_call(Context& context, const Expression& expression) {
    const Effect effect = context.program.host.functions[expression.index].effect;
    std::vector<Value> arguments = lower_numbers(context, expression.operands);
    const ir::Request request{.op = Op::host_call,
                              .index = expression.index,
                              .item_pools = item_pools(expression.operands)};
    // With constant arguments, as in `down(FIRE)`, it can be asked once and ahead of a loop.
    const bool is_steady = (effect == Effect::pure || effect == Effect::steady) &&
                           std::ranges::all_of(arguments, [&](Value value) {
                               return context.function[value].is_constant();
                           });
    const Value result =
        is_steady ? context.ask(request, std::move(arguments), expression.place)
                  : context.serve(request, Type::number, std::move(arguments), expression.place);
    return stored_item(context, result, expression.type);
}

std::vector<std::uint32_t> item_pools(const std::vector<Expression>& arguments) {
    std::vector<std::uint32_t> pools;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (arguments[index].type.is_item()) {
            pools.resize(index, none);
            pools.push_back(arguments[index].type.pool());
        }
    }
    return pools;
}

} // namespace afterglow::vm::lower
