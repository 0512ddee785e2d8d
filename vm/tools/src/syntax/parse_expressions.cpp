#include "syntax/limits.hpp"
#include "syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace afterglow::vm::syntax {
namespace {

struct BinaryOperator {
    std::string_view spelling;
    int precedence;
    bytecode::Op op;
};

const BinaryOperator* find_binary_operator(const Token& token) {
    using bytecode::Op;
    // As in C, but for `&` and `|`, which bind more tightly than a comparison.
    static constexpr std::array<BinaryOperator, 17> operators = {{
        {"*", 9, Op::multiply},
        {"/", 9, Op::divide},
        {"%", 9, Op::modulo},
        {"+", 8, Op::add},
        {"-", 8, Op::subtract},
        {"<<", 7, Op::multiply},
        {">>", 7, Op::divide},
        {"&", 6, Op::bit_and},
        {"|", 5, Op::bit_or},
        {"<", 4, Op::less},
        {"<=", 4, Op::less_equal},
        {">", 4, Op::greater},
        {">=", 4, Op::greater_equal},
        {"==", 3, Op::equal},
        {"!=", 3, Op::not_equal},
        {"&&", 2, Op::logical_and},
        {"||", 1, Op::logical_or},
    }};
    for (const BinaryOperator& candidate : operators)
        if (token.kind == TokenKind::symbol && token.is(candidate.spelling))
            return &candidate;
    return nullptr;
}

} // namespace

Expression Parser::finish(Expression expression, Place first) {
    expression.span = span_from(first);
    for (const Expression& operand : expression.operands)
        expression.depth = std::max<std::uint16_t>(expression.depth, operand.depth + 1);
    if (expression.depth > max_chain) {
        fail({first}, "this expression is too long",
             fmt::format("it may chain {} operators; split it with `let`", max_chain));
    }
    return expression;
}

template <typename... Operands>
Expression Parser::operation(bytecode::Op op, Place first, Operands... operands) {
    Expression expression{.kind = ExpressionKind::operation, .op = op};
    expression.operands.reserve(sizeof...(operands));
    (expression.operands.push_back(std::move(operands)), ...);
    return finish(std::move(expression), first);
}

Expression Parser::expression() {
    const Nested nested(*this);
    const Place first = peek().place;
    Expression test = binary(1);
    if (!accept("?"))
        return test;
    Expression chosen = expression();
    expect(":", "and the value for when the test is false");
    Expression other = expression();
    return operation(bytecode::Op::select, first, std::move(test), std::move(chosen),
                     std::move(other));
}

Expression Parser::binary(int lowest) {
    const Place first = peek().place;
    Expression left = unary();
    for (const BinaryOperator* sign = find_binary_operator(peek());
         sign != nullptr && sign->precedence >= lowest; sign = find_binary_operator(peek())) {
        take();
        const Place right_first = peek().place;
        Expression right = binary(sign->precedence + 1);
        if (sign->spelling == "<<" || sign->spelling == ">>")
            right = operation(bytecode::Op::exp2, right_first, std::move(right));
        left = operation(sign->op, first, std::move(left), std::move(right));
        if (sign->spelling == ">>")
            left = operation(bytecode::Op::floor, first, std::move(left));
    }
    return left;
}

Expression Parser::unary() {
    if (!at("-") && !at("!") && !at("+"))
        return postfix();
    const Nested nested(*this);
    const Token& sign = take();
    Expression operand = unary();
    if (sign.is("+"))
        return operand;
    return operation(sign.is("-") ? bytecode::Op::negate : bytecode::Op::logical_not, sign.place,
                     std::move(operand));
}

Expression Parser::postfix() {
    const Place first = peek().place;
    Expression base = primary();
    while (at("[") || at(".")) {
        Expression outer{.kind = ExpressionKind::subscript};
        outer.operands.reserve(2);
        outer.operands.push_back(std::move(base));
        if (take().is("[")) {
            if (at("]"))
                fail_expecting("an index");
            separated("]", [&] { outer.operands.push_back(expression()); });
        } else {
            outer.kind = ExpressionKind::field;
            outer.name = name("the name of a field");
            if (at("(")) {
                fail(outer.name.span(), "Glow has no methods",
                     fmt::format("call a function by its name alone: `{}(…)`", outer.name.text));
            }
        }
        base = finish(std::move(outer), first);
    }
    return base;
}

Expression Parser::primary() {
    const Token& token = peek();
    if (token.kind == TokenKind::number)
        return {.kind = ExpressionKind::number, .span = take().span(), .number = token.value};
    if (token.kind == TokenKind::string)
        return string_literal();
    if (accept("(")) {
        Expression inner = expression();
        expect(")", "to close the bracket");
        return inner;
    }
    if (at("[") || at("{"))
        fail_expecting("a value", "a list is declared as `array name[] = { 1, 2, 3 };`");
    Expression named{.kind = ExpressionKind::name, .span = token.span(), .name = name("a value")};
    if (!accept("("))
        return named;
    named.kind = ExpressionKind::call;
    separated(")", [&] { named.operands.push_back(expression()); });
    return finish(std::move(named), token.place);
}

} // namespace afterglow::vm::syntax
