// Expressions, for their values or as conditions.
#include "lower/lowering.hpp"

#include <cmath>

namespace afterglow::vm::lower {
namespace {

Value lower_choice(Context& context, const Expression& expression) {
    const bool is_select = expression.op == Op::select;
    const Type type = type_of(expression.type);
    const std::uint32_t result = context.function.add_local(type);
    std::array<Label, 2> arms;
    lower_condition(context, is_select ? expression.operands[0] : expression, arms[0], arms[1]);
    const bool is_decided = arms[0].empty() || arms[1].empty();
    Label end;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        context.builder.place(arms[arm]);
        if (!context.builder.reachable())
            continue;
        const Value chosen = is_select ? lower_value(context, expression.operands[arm + 1], type)
                                       : context.function.number(arm == 0 ? 1 : 0);
        if (is_decided)
            return chosen;
        context.builder.set(result, chosen);
        context.builder.jump(end);
    }
    context.builder.place(end);
    return context.builder.get(result);
}

Value lower_random_range(Context& context, const Expression& expression) {
    const Value low = lower_number(context, expression.operands[0]);
    const Value high = lower_number(context, expression.operands[1]);
    const Value share = context.builder.emit(Opcode::random, Type::number, {});
    const Value width = context.builder.emit(Opcode::subtract, high, low);
    const auto between = [&](Value part) {
        return context.builder.emit(Opcode::add, low,
                                    context.builder.emit(Opcode::multiply, width, part));
    };
    const Value drawn = between(share);
    if (context.function[width].is_constant() && context.function[low].is_constant()) {
        // The usual case needs no test, as even the largest share falls short.
        const float largest =
            context.function[between(context.function.number(0x1.fffffep-1F))].number();
        if (context.function[width].number() > 0 && largest < context.function[high].number())
            return drawn;
    }
    return context.builder.select(Condition::equal, drawn, high, low, drawn);
}

} // namespace

Value lower_value(Context& context, const Expression& expression) {
    const std::vector<Expression>& operands = expression.operands;
    const Regions& regions = context.program.regions;
    const auto serve = [&](Type result) {
        return context.serve({.op = expression.op, .index = expression.index}, result,
                             lower_numbers(context, operands), expression.place);
    };
    switch (expression.op) {
    case Op::constant:
        if (expression.type.is_item())
            return context.function.integer(static_cast<std::int32_t>(expression.value));
        return context.function.number(
            std::fpclassify(expression.value) == FP_SUBNORMAL ? 0 : expression.value);
    case Op::local:
        return context.local(expression.index);
    case Op::variable:
    case Op::element:
    case Op::grid_element:
    case Op::field:
        return stored_item(context, context.load(lower_cell(context, expression)), expression.type);
    case Op::call:
        return lower_call(context, expression);
    case Op::host_call:
        return lower_host_call(context, expression);
    case Op::trace:
        return context.load(lower_cell(context, expression));
    case Op::string:
    case Op::shown:
    case Op::characters:
    case Op::character:
    case Op::slice:
        return serve(Type::number);
    case Op::logical_and:
    case Op::logical_or:
    case Op::select:
        return lower_choice(context, expression);
    case Op::random:
        return context.builder.emit(Opcode::random, Type::number, {});
    case Op::random_range:
        return lower_random_range(context, expression);
    case Op::tick:
        return context.load({regions.tick});
    case Op::tick_stamp:
        return context.builder.emit(Opcode::bit_and, context.load({regions.tick_count}),
                                    context.function.integer(ir::max_whole - 1));
    case Op::time:
        return context.load({regions.time});
    case Op::scene_time:
        return context.load({regions.scene_time});
    case Op::scene:
        return context.load({regions.scene});
    case Op::every:
        return context.ask({.op = Op::every}, lower_numbers(context, operands), expression.place);
    case Op::spawn:
        return lower_spawn(context, expression);
    case Op::count:
        return context.load({regions.pools[expression.index].count});
    case Op::room:
        return context.load({regions.pools[expression.index].room});
    case Op::alive: {
        const Value status = context.load(
            {regions.pools[operands[0].type.pool()].status, lower_value(context, operands[0])});
        return context.builder.select(Condition::less, status, context.function.integer(0),
                                      context.function.number(1), context.function.number(0));
    }
    case Op::remove:
        lower_remove(context, expression);
        return context.function.number(0);
    case Op::fail:
        context.function.blocks[context.builder.block()].rare = true;
        [[fallthrough]];
    case Op::clear:
    case Op::print:
    case Op::enter:
    case Op::quit:
        serve(Type::nothing);
        return context.function.number(0);
    default:
        const Value a = lower_number(context, operands[0]);
        const Value b = operands.size() > 1 ? lower_number(context, operands[1]) : a;
        return lower_maths(context.builder, expression.op, a, b,
                           operands.size() > 2 ? lower_number(context, operands[2]) : b);
    }
}

Value lower_value(Context& context, const Expression& expression, Type type) {
    const Value result = lower_value(context, expression);
    return context.function[result].type == type
               ? result
               : context.builder.emit(Opcode::to_number, type, {result});
}

Value lower_number(Context& context, const Expression& expression) {
    return lower_value(context, expression, Type::number);
}

std::vector<Value> lower_numbers(Context& context, const std::vector<Expression>& expressions) {
    std::vector<Value> values;
    values.reserve(expressions.size());
    for (const Expression& expression : expressions)
        values.push_back(lower_number(context, expression));
    return values;
}

void lower_condition(Context& context, const Expression& expression, Label& if_true,
                     Label& if_false) {
    if (expression.op == Op::logical_not)
        return lower_condition(context, expression.operands[0], if_false, if_true);
    if (expression.op != Op::logical_and && expression.op != Op::logical_or) {
        const Value result = expression.op == Op::call
                                 ? lower_call(context, expression, {{&if_true, &if_false}})
                                 : lower_value(context, expression);
        if (result != none)
            branch_on(context, result, if_true, if_false);
        return;
    }
    Label undecided;
    const bool is_and = expression.op == Op::logical_and;
    lower_condition(context, expression.operands[0], is_and ? undecided : if_true,
                    is_and ? if_false : undecided);
    context.builder.place(undecided);
    if (context.builder.reachable())
        lower_condition(context, expression.operands[1], if_true, if_false);
}

void branch_on(Context& context, Value result, Label& if_true, Label& if_false) {
    context.builder.branch(Condition::not_equal, result,
                           context.function.constant(context.function[result].type, 0), if_true,
                           if_false);
}

} // namespace afterglow::vm::lower
