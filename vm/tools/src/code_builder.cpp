#include "code_builder.hpp"

#include "bytecode/evaluate.hpp"

#include <algorithm>
#include <bit>

namespace afterglow::vm::bytecode {

Expression operator+(emit::Operand left, emit::Operand right) {
    return emit::maths(Op::add, std::move(left), std::move(right));
}

Expression operator-(emit::Operand left, emit::Operand right) {
    return emit::maths(Op::subtract, std::move(left), std::move(right));
}

Expression operator*(emit::Operand left, emit::Operand right) {
    return emit::maths(Op::multiply, std::move(left), std::move(right));
}

Expression operator/(emit::Operand left, emit::Operand right) {
    return emit::maths(Op::divide, std::move(left), std::move(right));
}

namespace emit {

Expression fold(Expression expression) {
    std::vector<Expression>& operands = expression.operands;
    if (operation(expression.op).kind != OpKind::maths || !operands[0].is_constant())
        return expression;
    const bool first_true = operands[0].value != 0;
    if (expression.op == Op::select)
        return std::move(operands[first_true ? 1 : 2]);
    if (expression.op == (first_true ? Op::logical_or : Op::logical_and))
        return constant(first_true ? 1 : 0);
    std::array<float, 3> values{};
    for (std::size_t index = 0; index < operands.size(); ++index) {
        if (!operands[index].is_constant())
            return expression;
        values[index] = operands[index].value;
    }
    return constant(evaluate(expression.op, values[0], values[1], values[2]));
}

Expression add_local(Function& function, Type type, std::string_view name) {
    const auto index = static_cast<std::uint32_t>(function.locals.size());
    function.locals.push_back({std::string(name), type});
    return {.op = Op::local, .type = type, .index = index};
}

Statement store(Expression target, Operand value, std::optional<Op> op) {
    Statement statement{.kind = StatementKind::store, .op = op, .place = target.place};
    statement.travels = target.op == Op::field && (op == Op::add || op == Op::subtract);
    statement.operands.reserve(2);
    statement.operands.push_back(std::move(target));
    statement.operands.push_back(std::move(value.code));
    return statement;
}

Statement call(Expression effect) {
    Statement statement{.kind = StatementKind::call, .place = effect.place};
    statement.operands.push_back(std::move(effect));
    return statement;
}

Statement when(Expression test, Block then) {
    Statement statement{.kind = StatementKind::branch, .place = test.place};
    statement.operands.push_back(std::move(test));
    statement.blocks.push_back(std::move(then));
    return statement;
}

Statement when(Expression test, Statement then) {
    Block block;
    block.push_back(std::move(then));
    return when(std::move(test), std::move(block));
}

Statement leave(Operand result) {
    Statement statement{.kind = StatementKind::leave, .place = result.code.place};
    statement.operands.push_back(std::move(result.code));
    return statement;
}

Statement jump_out(std::uint32_t levels) {
    return {.kind = StatementKind::jump_out, .index = levels};
}

Statement count_up(std::uint32_t local, float count, Statement body) {
    Statement loop{
        .kind = StatementKind::range_loop, .op = Op::less, .local = local, .place = body.place};
    loop.operands = {constant(0), constant(count), constant(1)};
    loop.blocks.emplace_back().push_back(std::move(body));
    return loop;
}

Expression above_half(Expression value) {
    return maths(Op::greater, std::move(value), classic_threshold);
}

Expression nearly_equal(Expression left, Expression right) {
    return maths(Op::less_equal, maths(Op::abs, std::move(left) - std::move(right)),
                 classic_tolerance);
}

bool same(const Expression& left, const Expression& right) {
    return left.op == right.op && left.index == right.index &&
           std::bit_cast<std::uint32_t>(left.value) == std::bit_cast<std::uint32_t>(right.value) &&
           std::ranges::equal(left.operands, right.operands, same);
}

bool has_effects(const Expression& expression) {
    return operation(expression.op).kind == OpKind::effect ||
           std::ranges::any_of(expression.operands, has_effects);
}

bool reads_local(const Expression& expression, std::uint32_t index) {
    const auto is_read = [&](const Expression& node) {
        return node.op == Op::local && node.index == index;
    };
    return any_node(expression, is_read);
}

} // namespace emit
} // namespace afterglow::vm::bytecode
