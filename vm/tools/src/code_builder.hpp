// Short ways for the tools to write bytecode, and to ask things of it. A float stands for a
// constant and arithmetic makes code, so `store(x, x * 2 + 1)` is the statement that it looks like.
#pragma once

#include "bytecode/code.hpp"

#include <utility>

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

/// Code, or a number that becomes a constant.
struct Operand {
    Operand(Expression given) : code(std::move(given)) {}
    Operand(float value) : code(constant(value)) {}

    Expression code;
};

template <typename... Operands>
Expression node(Op op, std::uint32_t index, Place place, Operands... operands) {
    Expression expression{.op = op, .index = index, .place = place};
    expression.operands.reserve(sizeof...(operands));
    (expression.operands.push_back(Operand(std::move(operands)).code), ...);
    return expression;
}

/// Works out an operation whose result is already known. Call it under a TickFloatMode.
Expression fold(Expression expression);

template <typename... Operands>
Expression maths(Op op, Operands... operands) {
    return fold(node(op, 0, 0, std::move(operands)...));
}

/// Adds a local to `function`, and gives the code that reads it.
Expression add_local(Function& function, Type type = {}, std::string_view name = {});

Statement store(Expression target, Operand value, std::optional<Op> op = {});
Statement call(Expression effect);
Statement when(Expression test, Block then);
Statement when(Expression test, Statement then);
Statement leave(Operand result);
Statement jump_out(std::uint32_t levels);
/// `for (local = 0; local < count; local += 1) body`.
Statement count_up(std::uint32_t local, float count, Statement body);

/// Calls `precede(statement, into)` for each statement at any depth, and puts before that statement
/// whatever it appends to `into`.
template <typename Precede>
void insert_before_each(Block& block, const Precede& precede) {
    for (Statement& statement : std::exchange(block, {})) {
        for (Block& inner : statement.blocks)
            insert_before_each(inner, precede);
        precede(statement, block);
        block.push_back(std::move(statement));
    }
}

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

namespace afterglow::vm {

namespace bytecode {
Expression operator+(emit::Operand left, emit::Operand right);
Expression operator-(emit::Operand left, emit::Operand right);
Expression operator*(emit::Operand left, emit::Operand right);
Expression operator/(emit::Operand left, emit::Operand right);
} // namespace bytecode

namespace emit = bytecode::emit;
using bytecode::Block;
using bytecode::Expression;
using bytecode::Op;
using bytecode::Statement;
using bytecode::StatementKind;
using emit::maths;

} // namespace afterglow::vm
