// Short ways to write expressions and statements, and to ask things of them.
#pragma once

#include "bytecode/code.hpp"

namespace afterglow::vm::bytecode::emit {

inline Expression constant(float value, Type type = {}) {
    return {.op = Op::constant, .type = type, .value = value};
}

inline Expression local(std::uint32_t index) {
    return {.op = Op::local, .index = index};
}

inline Expression variable(std::uint32_t array) {
    return {.op = Op::variable, .index = array};
}

template <typename... Operands>
Expression node(Op op, std::uint32_t index, Place place, Operands... operands) {
    Expression expression{.op = op, .index = index, .place = place};
    expression.operands.reserve(sizeof...(operands));
    (expression.operands.push_back(std::move(operands)), ...);
    return expression;
}

/// Works out an operation whose result is already known. Call it under a TickFloatMode.
Expression fold(Expression expression);

template <typename... Operands>
Expression maths(Op op, Operands... operands) {
    return fold(node(op, 0, 0, std::move(operands)...));
}

Statement store(Expression target, Expression value, std::optional<Op> op = {});
Statement call(Expression effect);
Statement when(Expression test, Block then);
Statement when(Expression test, Statement then);
Statement leave(Expression result);
Statement jump_out(std::uint32_t levels);
/// `for (local = 0; local < count; local += 1) body`.
Statement count_up(std::uint32_t local, float count, Statement body);

/// The classic dialect's `value > 0.5` and `a == b`.
inline constexpr float classic_threshold = 0.5F;
inline constexpr float classic_tolerance = 0.0001F;
Expression above_half(Expression value);
Expression nearly_equal(Expression left, Expression right);

/// Whether they are written alike, places and types aside.
bool same(const Expression& left, const Expression& right);
bool has_effects(const Expression& expression);
bool reads_local(const Expression& expression, std::uint32_t index);

} // namespace afterglow::vm::bytecode::emit
