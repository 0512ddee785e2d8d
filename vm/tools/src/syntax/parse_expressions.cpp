#include "syntax/grammar.hpp"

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

template <typename... Operands>
Expression operation(TokenReader& in, bytecode::Op op, Place first, Operands... operands) {
    Expression expression{.kind = ExpressionKind::operation, .op = op};
    expression.operands.reserve(sizeof...(operands));
    (expression.operands.push_back(std::move(operands)), ...);
    return finish(in, std::move(expression), first);
}

Expression parse_primary(TokenReader& in) {
    const Token& token = in.peek();
    if (token.kind == TokenKind::number)
        return {.kind = ExpressionKind::number, .span = in.take().span(), .number = token.value};
    if (token.kind == TokenKind::string)
        return parse_string_literal(in);
    if (in.accept("(")) {
        Expression inner = parse_expression(in);
        in.expect(")", "to close the bracket");
        return inner;
    }
    if (in.at("[") || in.at("{"))
        in.fail_expecting("a value", "a list is declared as `array name[] = { 1, 2, 3 };`");
    Expression named{
        .kind = ExpressionKind::name, .span = token.span(), .name = in.name("a value")};
    if (!in.accept("("))
        return named;
    named.kind = ExpressionKind::call;
    in.separated(")", [&] { named.operands.push_back(parse_expression(in)); });
    return finish(in, std::move(named), token.place);
}

Expression parse_postfix(TokenReader& in) {
    const Place first = in.peek().place;
    Expression base = parse_primary(in);
    while (in.at("[") || in.at(".")) {
        Expression outer{.kind = ExpressionKind::subscript};
        outer.operands.reserve(2);
        outer.operands.push_back(std::move(base));
        if (in.take().is("[")) {
            if (in.at("]"))
                in.fail_expecting("an index");
            in.separated("]", [&] { outer.operands.push_back(parse_expression(in)); });
        } else {
            outer.kind = ExpressionKind::field;
            outer.name = in.name("the name of a field");
            if (in.at("(")) {
                in.fail(outer.name.span(), "Glow has no methods",
                        fmt::format("call a function by its name alone: `{}(…)`", outer.name.text));
            }
        }
        base = finish(in, std::move(outer), first);
    }
    return base;
}

Expression parse_unary(TokenReader& in) {
    if (!in.at("-") && !in.at("!") && !in.at("+"))
        return parse_postfix(in);
    const Nested nested(in);
    const Token& sign = in.take();
    Expression operand = parse_unary(in);
    if (sign.is("+"))
        return operand;
    return operation(in, sign.is("-") ? bytecode::Op::negate : bytecode::Op::logical_not,
                     sign.place, std::move(operand));
}

Expression parse_binary(TokenReader& in, int lowest) {
    const Place first = in.peek().place;
    Expression left = parse_unary(in);
    for (const BinaryOperator* sign = find_binary_operator(in.peek());
         sign != nullptr && sign->precedence >= lowest; sign = find_binary_operator(in.peek())) {
        in.take();
        const Place right_first = in.peek().place;
        Expression right = parse_binary(in, sign->precedence + 1);
        if (sign->spelling == "<<" || sign->spelling == ">>")
            right = operation(in, bytecode::Op::exp2, right_first, std::move(right));
        left = operation(in, sign->op, first, std::move(left), std::move(right));
        if (sign->spelling == ">>")
            left = operation(in, bytecode::Op::floor, first, std::move(left));
    }
    return left;
}

} // namespace

Expression finish(TokenReader& in, Expression expression, Place first) {
    expression.span = in.span_from(first);
    for (const Expression& operand : expression.operands)
        expression.depth = std::max<std::uint16_t>(expression.depth, operand.depth + 1);
    if (expression.depth > max_chain) {
        in.fail({first}, "this expression is too long",
                fmt::format("it may chain {} operators; split it with `let`", max_chain));
    }
    return expression;
}

Expression parse_expression(TokenReader& in) {
    const Nested nested(in);
    const Place first = in.peek().place;
    Expression test = parse_binary(in, 1);
    if (!in.accept("?"))
        return test;
    Expression chosen = parse_expression(in);
    in.expect(":", "and the value for when the test is false");
    Expression other = parse_expression(in);
    return operation(in, bytecode::Op::select, first, std::move(test), std::move(chosen),
                     std::move(other));
}

} // namespace afterglow::vm::syntax
