#include "syntax/grammar.hpp"
#include "syntax/habits.hpp"

#include <fmt/core.h>

#include <array>

namespace afterglow::vm::syntax {
namespace {

using bytecode::Op;

std::optional<Op> compound_operator(const Token& token) {
    static constexpr std::array<std::pair<std::string_view, Op>, 9> operators = {{
        {"+=", Op::add},
        {"-=", Op::subtract},
        {"*=", Op::multiply},
        {"/=", Op::divide},
        {"%=", Op::modulo},
        {"&=", Op::bit_and},
        {"|=", Op::bit_or},
        {"++", Op::add},
        {"--", Op::subtract},
    }};
    for (const auto& [spelling, op] : operators)
        if (token.is(spelling))
            return op;
    return std::nullopt;
}

Expression literal(float number, Span span) {
    return {.kind = ExpressionKind::number, .span = span, .number = number};
}

Block parse_body(TokenReader& in) {
    if (in.at("{"))
        return parse_block(in);
    const Nested nested(in);
    Block block;
    const Place first = in.peek().place;
    if (in.at("}")) // Skipping a mistake here would take the brace from the block around.
        in.fail_expecting("a value");
    in.recovering(block, [&] { parse_statement(in, block); });
    in.end_region(first);
    return block;
}

void parse_lets(TokenReader& in, Block& into) {
    do {
        Storage local = parse_variable(in, "a name for the local");
        Statement let{.kind = StatementKind::let,
                      .place = local.name.place,
                      .name = local.name,
                      .mark = local.mark};
        let.expressions.push_back(std::move(local.initial).value_or(literal(0, local.name.span())));
        into.push_back(std::move(let));
    } while (in.accept(","));
}

Statement parse_simple_statement(TokenReader& in) {
    Statement statement{.kind = StatementKind::assign, .place = in.peek().place};
    const Token* sign = in.at("++") || in.at("--") ? &in.take() : nullptr;
    statement.expressions.reserve(2);
    statement.expressions.push_back(parse_expression(in));
    if (sign == nullptr && !in.at("=") && !compound_operator(in.peek())) {
        statement.kind = StatementKind::call;
        if (statement.expressions[0].kind != ExpressionKind::call && !in.at(";") && !in.at(")"))
            in.fail_expecting("`=` or a call", word_hint(statement.expressions[0].name.text));
        if (in.at("{") && statement.expressions[0].name.text == "every")
            in.fail_expecting("`;`", "write `if (every(…)) { … }`");
        return statement;
    }
    sign = sign != nullptr ? sign : &in.take();
    statement.op = compound_operator(*sign);
    const bool steps = sign->is("++") || sign->is("--");
    statement.expressions.push_back(steps ? literal(1, sign->span()) : parse_expression(in));
    return statement;
}

void parse_simple_statements(TokenReader& in, Block& into) {
    if (!in.tree.classic && in.accept("let")) {
        parse_lets(in, into);
        return;
    }
    do {
        into.push_back(parse_simple_statement(in));
    } while (in.accept(","));
}

Expression parse_condition(TokenReader& in) {
    in.expect("(", "before the condition");
    Expression test = parse_expression(in);
    in.expect(")", "after the condition");
    if (!in.tree.classic && in.at(";") && in.peek(1).is("{"))
        in.fail(in.peek().span(), "this `;` cuts the block off from its condition", "remove it");
    return test;
}

Statement parse_branch(TokenReader& in) {
    Statement branch{.kind = StatementKind::branch, .place = in.peek().place};
    while (in.accept("if")) {
        branch.expressions.push_back(parse_condition(in));
        branch.blocks.push_back(parse_body(in));
        if (!in.accept("else"))
            return branch;
    }
    branch.blocks.push_back(parse_body(in));
    return branch;
}

Statement parse_each_loop(TokenReader& in, Place place) {
    Statement loop{.kind = StatementKind::each, .place = place};
    loop.expressions.resize(1);
    in.accept("let");
    do {
        const Name item = in.name("a name for the item");
        loop.expressions.push_back(
            {.kind = ExpressionKind::name, .span = item.span(), .name = item});
    } while (in.accept(","));
    in.expect("in", "after the name");
    loop.expressions[0] = parse_expression(in);
    in.expect(")", "after what the loop goes over");
    loop.blocks.push_back(parse_body(in));
    return loop;
}

Statement parse_for_loop(TokenReader& in) {
    const Span keyword = in.take().span();
    in.expect("(", "after `for`");
    std::size_t ahead = in.at("let") ? 1 : 0;
    while (in.peek(ahead).kind == TokenKind::word && in.peek(ahead + 1).is(","))
        ahead += 2;
    if (!in.tree.classic && (in.peek(ahead + 1).is("in") || in.peek(ahead + 1).is("of")))
        return parse_each_loop(in, keyword.place);
    Statement loop{.kind = StatementKind::loop, .place = keyword.place};
    loop.blocks.resize(3);
    if (!in.at(";")) {
        refuse_foreign_statement(in);
        parse_simple_statements(in, loop.blocks[0]);
    }
    in.expect(";", "after the loop's first part");
    loop.expressions.push_back(in.at(";") ? literal(1, keyword) : parse_expression(in));
    in.expect(";", "after the loop's condition");
    if (!in.at(")"))
        parse_simple_statements(in, loop.blocks[2]);
    in.expect(")", "after the loop's step");
    loop.blocks[1] = parse_body(in);
    return loop;
}

bool at_wait(const TokenReader& in) {
    const Token& next = in.peek(1);
    return in.at("wait") && !in.tree.classic && !next.is("=") && !next.is("[") && !next.is(".") &&
           !compound_operator(next);
}

bool at_sequence(const TokenReader& in) {
    return in.at_keyword("sequence") ||
           (in.at("sequence") && !in.tree.classic && (in.peek(1).is("{") || in.peek(1).is("(")));
}

Statement parse_sequence(TokenReader& in) {
    Statement sequence{.kind = StatementKind::sequence, .place = in.take().place};
    if (in.peek().kind == TokenKind::word) {
        sequence.name = in.name("a name for the sequence");
        in.tree.sequences.push_back({sequence.name, in.at("(")});
    }
    if (in.accept("(")) {
        sequence.expressions.push_back(parse_expression(in));
        in.expect(")", "after the item");
    }
    sequence.blocks.push_back(parse_block(in));
    return sequence;
}

} // namespace

Block parse_block(TokenReader& in) {
    const Nested nested(in);
    Block block;
    const Place first = in.peek().place;
    in.braced(block, [&] { parse_statement(in, block); });
    in.end_region(first + 1);
    return block;
}

void parse_statement(TokenReader& in, Block& into) {
    Statement statement{.place = in.peek().place};
    // In the classic dialect, these words are names unless they stand alone.
    const bool jumps = !in.tree.classic || in.peek(1).is(";");
    if (in.accept(";"))
        return;
    if (in.at("{")) {
        statement.kind = StatementKind::block;
        statement.blocks.push_back(parse_block(in));
    } else if (in.at("if")) {
        statement = parse_branch(in);
    } else if (in.at("for")) {
        statement = parse_for_loop(in);
        in.end_region(statement.place);
    } else if (in.accept("while")) {
        statement.kind = StatementKind::loop;
        statement.expressions.push_back(parse_condition(in));
        statement.blocks.resize(3);
        statement.blocks[1] = parse_body(in);
    } else if (in.at("inline")) {
        Definition alias = parse_definition(in);
        statement.kind = StatementKind::alias;
        statement.name = alias.name;
        statement.expressions.push_back(std::move(alias.value));
    } else if (jumps && (in.at("break") || in.at("continue"))) {
        statement.kind =
            in.take().is("break") ? StatementKind::break_loop : StatementKind::continue_loop;
        in.end_statement();
    } else if ((jumps && in.at("return")) || at_wait(in)) {
        statement.waits = in.take().is("wait");
        statement.kind = statement.waits ? StatementKind::wait : StatementKind::leave;
        if (!in.at(";") && !in.at("}"))
            statement.expressions.push_back(parse_expression(in));
        in.end_statement();
    } else if (in.at_keyword("goto")) {
        in.take();
        statement.kind = StatementKind::enter;
        statement.name = in.name("the name of a scene");
        in.end_statement();
    } else if (at_sequence(in)) {
        statement = parse_sequence(in);
    } else {
        refuse_foreign_statement(in);
        parse_simple_statements(in, into);
        in.end_statement();
        return;
    }
    into.push_back(std::move(statement));
}

void refuse_foreign_statement(TokenReader& in) {
    const Token& first = in.peek();
    if (in.at("else"))
        in.fail(first.span(), "this `else` follows no `if`", "is there a `;` too many before it?");
    if (at_declaration(in)) {
        in.fail(first.span(), fmt::format("`{}` belongs at the top level", first.text),
                in.at("var") ? "move it there to last from tick to tick, or write `let` for a local"
                             : "move it out of this block, or look for a missing `}` above");
    }
    const bool runs_on = in.peek(1).kind == TokenKind::word ||
                         in.peek(1).kind == TokenKind::string || in.peek(1).is("{");
    if (first.kind != TokenKind::word || !runs_on || in.peek(1).starts_line ||
        (!in.tree.classic && in.at("let")))
        return;
    std::string hint = word_hint(first.text);
    if (in.tree.classic) {
        hint = "a `.source` script has no declarations but `inline`";
    } else if (hint.empty()) {
        std::vector<std::string> keywords = {
            "let",   "var",  "array",  "pool",     "fn",   "scene", "inline", "keep",  "save",
            "start", "game", "import", "sequence", "wait", "goto",  "else",   "return"};
        for (const AssetKind& kind : in.reading.host.asset_kinds)
            keywords.push_back(kind.keyword);
        hint = did_you_mean(first.text, keywords);
    }
    if (hint.empty()) {
        in.fail(in.peek(1).span(), fmt::format("expected `=` or `(` after `{}`", first.text),
                fmt::format("a call is written `{}(…)`", first.text));
    }
    in.fail(first.span(), fmt::format("`{}` is not a keyword", first.text), std::move(hint));
}

} // namespace afterglow::vm::syntax
