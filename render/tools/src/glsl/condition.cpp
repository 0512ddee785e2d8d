#include "glsl/condition.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace afterglow::render::glsl {
namespace {

/// Holds 32-bit values, so that no step can overflow.
using Whole = std::int64_t;

struct BinaryOperator {
    std::string_view symbol;
    int precedence;
    Whole (*apply)(Whole, Whole);
};

constexpr std::array<BinaryOperator, 18> binary_operators = {{
    {"||", 1, [](Whole a, Whole b) -> Whole { return a != 0 || b != 0; }},
    {"&&", 2, [](Whole a, Whole b) -> Whole { return a != 0 && b != 0; }},
    {"|", 3, [](Whole a, Whole b) { return a | b; }},
    {"^", 4, [](Whole a, Whole b) { return a ^ b; }},
    {"&", 5, [](Whole a, Whole b) { return a & b; }},
    {"==", 6, [](Whole a, Whole b) -> Whole { return a == b; }},
    {"!=", 6, [](Whole a, Whole b) -> Whole { return a != b; }},
    {"<", 7, [](Whole a, Whole b) -> Whole { return a < b; }},
    {">", 7, [](Whole a, Whole b) -> Whole { return a > b; }},
    {"<=", 7, [](Whole a, Whole b) -> Whole { return a <= b; }},
    {">=", 7, [](Whole a, Whole b) -> Whole { return a >= b; }},
    {"<<", 8, [](Whole a, Whole b) { return a << (b & 31); }},
    {">>", 8, [](Whole a, Whole b) { return a >> (b & 31); }},
    {"+", 9, [](Whole a, Whole b) { return a + b; }},
    {"-", 9, [](Whole a, Whole b) { return a - b; }},
    {"*", 10, [](Whole a, Whole b) { return a * b; }},
    {"/", 10, [](Whole a, Whole b) { return b == 0 ? 0 : a / b; }},
    {"%", 10, [](Whole a, Whole b) { return b == 0 ? 0 : a % b; }},
}};

class ConditionParser {
public:
    ConditionParser(Tokens tokens, const Token& directive, const Sources& sources)
        : tokens_(std::move(tokens)), directive_(directive), sources_(sources) {}

    Whole whole_line() {
        const Whole value = binary(0, 0);
        if (read_ < tokens_.size())
            throw unexpected();
        return value;
    }

private:
    Whole binary(int weakest, std::size_t depth) {
        Whole left = unary(depth);
        for (;;) {
            const auto* found = std::ranges::find(binary_operators, at(tokens_, read_).text,
                                                  &BinaryOperator::symbol);
            if (found == binary_operators.end() || found->precedence <= weakest)
                return left;
            ++read_;
            left = static_cast<std::int32_t>(found->apply(left, binary(found->precedence, depth)));
        }
    }

    Whole unary(std::size_t depth) {
        if (depth > max_nesting)
            throw sources_.error(directive_, "this condition is nested too deeply");
        if (take("!"))
            return unary(depth + 1) == 0 ? 1 : 0;
        if (take("-"))
            return -unary(depth + 1);
        if (take("+"))
            return unary(depth + 1);
        if (take("~"))
            return ~unary(depth + 1);
        if (take("(")) {
            const Whole value = binary(0, depth + 1);
            if (!take(")"))
                throw unexpected();
            return value;
        }
        const Token& token = at(tokens_, read_);
        if (!token.is_name() &&
            (token.kind != TokenKind::number || token.text.find('.') != std::string_view::npos))
            throw unexpected();
        ++read_;
        return static_cast<std::int32_t>(std::strtoll(std::string(token.text).c_str(), nullptr, 0));
    }

    bool take(std::string_view symbol) {
        const bool found = at(tokens_, read_) == symbol;
        read_ += found ? 1 : 0;
        return found;
    }

    Error unexpected() const {
        return sources_.error(read_ < tokens_.size() ? tokens_[read_] : directive_,
                              "this condition cannot be read",
                              "a condition is made of whole numbers, macros and operators");
    }

    Tokens tokens_;
    const Token& directive_;
    const Sources& sources_;
    std::size_t read_ = 0;
};

Tokens answer_defined(TokenSpan line, const Macros& macros) {
    Tokens answered;
    for (std::size_t index = 0; index < line.size(); ++index) {
        Token token = line[index];
        if (token == "defined") {
            const bool bracketed = at(line, index + 1) == "(";
            token.text = macros.defined(at(line, index + (bracketed ? 2 : 1)).text) ? "1" : "0";
            token.kind = TokenKind::number;
            index += bracketed ? 3 : 1;
        }
        answered.push_back(token);
    }
    return answered;
}

} // namespace

bool condition_holds(TokenSpan line, Macros& macros, const Sources& sources) {
    Tokens tokens = macros.expand(answer_defined(line.subspan(1), macros));
    return ConditionParser(std::move(tokens), line[0], sources).whole_line() != 0;
}

} // namespace afterglow::render::glsl
