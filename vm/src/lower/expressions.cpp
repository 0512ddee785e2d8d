#include "bytecode/formulas.hpp"
#include "lower/lowering.hpp"

#include <cmath>

namespace afterglow::vm::lower {

Value FunctionLowering::value(const Expression& expression) {
    using ir::Service;
    const std::vector<Expression>& operands = expression.operands;
    const Regions& regions = program_.regions;
    const auto command = [&](Service service) {
        serve({.service = service, .index = expression.index}, Type::nothing, numbers(operands),
              expression.place);
        return function_.number(0);
    };
    const auto question = [&](Service service) {
        return serve({.service = service, .index = expression.index}, Type::number,
                     numbers(operands), expression.place);
    };
    switch (expression.op) {
    case Op::constant:
        if (expression.type.is_item())
            return function_.integer(static_cast<std::int32_t>(expression.value));
        return function_.number(
            std::fpclassify(expression.value) == FP_SUBNORMAL ? 0 : expression.value);
    case Op::local:
        return local(expression.index);
    case Op::variable:
    case Op::element:
    case Op::grid_element:
    case Op::field:
        return stored_item(load(cell(expression)), expression.type);
    case Op::call:
        return call(expression);
    case Op::host_call:
        return host_call(expression);
    case Op::trace:
        return trace(expression);
    case Op::string:
        return question(Service::string);
    case Op::shown:
        return question(Service::shown);
    case Op::characters:
        return question(Service::characters);
    case Op::character:
        return question(Service::character);
    case Op::slice:
        return question(Service::slice);
    case Op::logical_and:
    case Op::logical_or:
    case Op::select:
        return choice(expression);
    case Op::random:
        return builder_.emit(Opcode::random, Type::number, {});
    case Op::random_range:
        return random_between(expression);
    case Op::tick:
        return load({regions.tick});
    case Op::tick_stamp:
        return builder_.emit(Opcode::bit_and, load({regions.tick_count}),
                             function_.integer(ir::max_whole - 1));
    case Op::time:
        return load({regions.time});
    case Op::scene_time:
        return load({regions.scene_time});
    case Op::scene:
        return load({regions.scene});
    case Op::every:
        return builder_.emit({.opcode = Opcode::ask,
                              .type = Type::number,
                              .immediate = program_.request_for({Service::every, 0, 1}),
                              .site = add_site({.place = expression.place}),
                              .operands = numbers(operands)});
    case Op::spawn:
        return spawn(expression);
    case Op::count:
        return load({regions.pools[expression.index].count});
    case Op::room:
        return load({regions.pools[expression.index].room});
    case Op::alive: {
        const Value status =
            load({regions.pools[operands[0].type.pool()].status, value(operands[0])});
        return builder_.select(Condition::less, status, function_.integer(0), function_.number(1),
                               function_.number(0));
    }
    case Op::remove:
        remove(expression);
        return function_.number(0);
    case Op::clear:
        return command(Service::clear);
    case Op::print:
        return command(Service::print);
    case Op::fail:
        function_.blocks[builder_.block()].rare = true;
        return command(Service::fail);
    case Op::enter:
        return command(Service::enter);
    case Op::quit:
        return command(Service::quit);
    default:
        const Value a = number(operands[0]);
        const Value b = operands.size() > 1 ? number(operands[1]) : a;
        return maths(expression.op, a, b, operands.size() > 2 ? number(operands[2]) : b);
    }
}

Value FunctionLowering::value(const Expression& expression, Type type) {
    const Value result = value(expression);
    return function_[result].type == type ? result
                                          : builder_.emit(Opcode::to_number, type, {result});
}

std::vector<Value> FunctionLowering::numbers(const std::vector<Expression>& expressions) {
    std::vector<Value> values;
    values.reserve(expressions.size());
    for (const Expression& expression : expressions)
        values.push_back(number(expression));
    return values;
}

void FunctionLowering::condition(const Expression& expression, Label& if_true, Label& if_false) {
    if (expression.op == Op::logical_not)
        return condition(expression.operands[0], if_false, if_true);
    if (expression.op != Op::logical_and && expression.op != Op::logical_or) {
        const Value result = expression.op == Op::call ? call(expression, {{&if_true, &if_false}})
                                                       : value(expression);
        if (result != none)
            test(result, if_true, if_false);
        return;
    }
    Label undecided;
    const bool is_and = expression.op == Op::logical_and;
    condition(expression.operands[0], is_and ? undecided : if_true, is_and ? if_false : undecided);
    builder_.place(undecided);
    if (builder_.reachable())
        condition(expression.operands[1], if_true, if_false);
}

void FunctionLowering::test(Value result, Label& if_true, Label& if_false) {
    builder_.branch(Condition::not_equal, result, function_.constant(function_[result].type, 0),
                    if_true, if_false);
}

Value FunctionLowering::choice(const Expression& expression) {
    const bool is_select = expression.op == Op::select;
    const Type type = type_of(expression.type);
    const std::uint32_t result = function_.add_local(type);
    std::array<Label, 2> arms;
    condition(is_select ? expression.operands[0] : expression, arms[0], arms[1]);
    const bool is_decided = arms[0].empty() || arms[1].empty();
    Label end;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        builder_.place(arms[arm]);
        if (!builder_.reachable())
            continue;
        const Value chosen = is_select ? value(expression.operands[arm + 1], type)
                                       : function_.number(arm == 0 ? 1 : 0);
        if (is_decided)
            return chosen;
        builder_.set(result, chosen);
        builder_.jump(end);
    }
    builder_.place(end);
    return builder_.get(result);
}

Value FunctionLowering::maths(Op op, Value a, Value b, Value c) {
    const auto unary = [&](Opcode opcode) { return builder_.emit(opcode, Type::number, {a}); };
    const auto test = [&](Condition condition) {
        return builder_.select(condition, a, b, function_.number(1), function_.number(0));
    };
    const auto bitwise = [&](Opcode opcode) {
        const Value left = builder_.emit(Opcode::to_integer, Type::integer, {a});
        const Value right = builder_.emit(Opcode::to_integer, Type::integer, {b});
        return builder_.emit(Opcode::to_number, Type::number, {builder_.emit(opcode, left, right)});
    };
    switch (op) {
    case Op::add:
        return builder_.emit(Opcode::add, a, b);
    case Op::subtract:
        return builder_.emit(Opcode::subtract, a, b);
    case Op::multiply:
        return builder_.emit(Opcode::multiply, a, b);
    case Op::divide:
        return builder_.emit(Opcode::divide, a, b);
    case Op::modulo:
        return builder_.emit(Opcode::modulo, a, b);
    case Op::min:
        return builder_.emit(Opcode::min, b, a);
    case Op::max:
        return builder_.emit(Opcode::max, b, a);
    case Op::negate:
        return unary(Opcode::negate);
    case Op::abs:
        return unary(Opcode::abs);
    case Op::sqrt:
        return unary(Opcode::sqrt);
    case Op::floor:
        return unary(Opcode::floor);
    case Op::ceil:
        return unary(Opcode::ceil);
    case Op::trunc:
        return unary(Opcode::trunc);
    case Op::less:
        return test(Condition::less);
    case Op::less_equal:
        return test(Condition::less_equal);
    case Op::equal:
        return test(Condition::equal);
    case Op::not_equal:
        return test(Condition::not_equal);
    case Op::select:
        return builder_.select(Condition::not_equal, a, function_.number(0), b, c);
    case Op::bit_and:
        return bitwise(Opcode::bit_and);
    case Op::bit_or:
        return bitwise(Opcode::bit_or);
    case Op::bit_xor:
        return bitwise(Opcode::bit_xor);
    default:
        break;
    }
    if (op == Op::pow && b == function_.number(2))
        return builder_.emit(Opcode::multiply, a, a);
    const auto expanded = bytecode::apply_formula(
        op, a, b, c, [&](Op simpler, Value x, Value y, Value z) { return maths(simpler, x, y, z); },
        [&](float constant) { return function_.number(constant); });
    if (expanded)
        return *expanded;
    std::vector<Value> operands{a, b, c};
    operands.resize(bytecode::operation(op).operands);
    return builder_.emit(Opcode::maths, Type::number, std::move(operands),
                         static_cast<std::uint32_t>(op));
}

Value FunctionLowering::random_between(const Expression& expression) {
    const Value low = number(expression.operands[0]);
    const Value high = number(expression.operands[1]);
    const Value share = builder_.emit(Opcode::random, Type::number, {});
    const Value width = builder_.emit(Opcode::subtract, high, low);
    const auto between = [&](Value part) {
        return builder_.emit(Opcode::add, low, builder_.emit(Opcode::multiply, width, part));
    };
    const Value drawn = between(share);
    if (function_[width].is_constant() && function_[low].is_constant()) {
        // The usual case needs no test, as even the largest share falls short.
        const float largest = function_[between(function_.number(0x1.fffffep-1F))].number();
        if (function_[width].number() > 0 && largest < function_[high].number())
            return drawn;
    }
    return builder_.select(Condition::equal, drawn, high, low, drawn);
}

} // namespace afterglow::vm::lower
