#include "syntax/habits.hpp"
#include "syntax/parser.hpp"

#include <fmt/core.h>

#include <algorithm>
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

void append(Block& into, Statement statement) {
    if (statement.kind != StatementKind::sequence)
        for (const Block& block : statement.blocks)
            statement.waits = statement.waits || std::ranges::any_of(block, &Statement::waits);
    into.push_back(std::move(statement));
}

} // namespace

Block Parser::block() {
    const Nested nested(*this);
    Block block;
    const Place first = peek().place;
    braced(block, [&] { statement(block); });
    end_region(first + 1);
    return block;
}

Block Parser::body() {
    if (at("{"))
        return block();
    const Nested nested(*this);
    Block block;
    const Place first = peek().place;
    if (at("}")) // Skipping a mistake here would take the brace from the block around.
        fail_expecting("a value");
    recovering(block, [&] { statement(block); });
    end_region(first);
    return block;
}

void Parser::statement(Block& into) {
    Statement statement{.place = peek().place};
    // In the classic dialect, these words are names unless they stand alone.
    const bool jumps = !tree_.classic || peek(1).is(";");
    if (accept(";"))
        return;
    if (at("{")) {
        statement.kind = StatementKind::block;
        statement.blocks.push_back(block());
    } else if (at("if")) {
        statement = branch();
    } else if (at("for")) {
        statement = for_loop();
        end_region(statement.place);
    } else if (accept("while")) {
        statement.kind = StatementKind::loop;
        statement.expressions.push_back(condition());
        statement.blocks.resize(3);
        statement.blocks[1] = body();
    } else if (at("inline")) {
        Definition alias = definition();
        statement.kind = StatementKind::alias;
        statement.name = alias.name;
        statement.expressions.push_back(std::move(alias.value));
    } else if (jumps && (at("break") || at("continue"))) {
        statement.kind =
            take().is("break") ? StatementKind::break_loop : StatementKind::continue_loop;
        end_statement();
    } else if ((jumps && at("return")) || at_wait()) {
        statement.waits = take().is("wait");
        statement.kind = statement.waits ? StatementKind::wait : StatementKind::leave;
        if (!at(";") && !at("}"))
            statement.expressions.push_back(expression());
        end_statement();
    } else if (at_keyword("goto")) {
        take();
        statement.kind = StatementKind::enter;
        statement.name = name("the name of a scene");
        end_statement();
    } else if (at_sequence()) {
        statement = sequence();
    } else {
        refuse_foreign_statement();
        simple_statements(into);
        end_statement();
        return;
    }
    append(into, std::move(statement));
}

void Parser::refuse_foreign_statement() {
    const Token& first = peek();
    if (at("else"))
        fail(first.span(), "this `else` follows no `if`", "is there a `;` too many before it?");
    if (at_declaration()) {
        fail(first.span(), fmt::format("`{}` belongs at the top level", first.text),
             at("var") ? "move it there to last from tick to tick, or write `let` for a local"
                       : "move it out of this block, or look for a missing `}` above");
    }
    const bool runs_on =
        peek(1).kind == TokenKind::word || peek(1).kind == TokenKind::string || peek(1).is("{");
    if (first.kind != TokenKind::word || !runs_on || peek(1).starts_line ||
        (!tree_.classic && at("let")))
        return;
    std::string hint = word_hint(first.text);
    if (tree_.classic) {
        hint = "a `.source` script has no declarations but `inline`";
    } else if (hint.empty()) {
        std::vector<std::string> keywords = {
            "let",   "var",  "array",  "pool",     "fn",   "scene", "inline", "keep",  "save",
            "start", "game", "import", "sequence", "wait", "goto",  "else",   "return"};
        for (const AssetKind& kind : reading_.host.asset_kinds)
            keywords.push_back(kind.keyword);
        hint = did_you_mean(first.text, keywords);
    }
    if (hint.empty()) {
        fail(peek(1).span(), fmt::format("expected `=` or `(` after `{}`", first.text),
             fmt::format("a call is written `{}(…)`", first.text));
    }
    fail(first.span(), fmt::format("`{}` is not a keyword", first.text), std::move(hint));
}

void Parser::simple_statements(Block& into) {
    if (!tree_.classic && accept("let")) {
        lets(into);
        return;
    }
    do {
        into.push_back(simple_statement());
    } while (accept(","));
}

void Parser::lets(Block& into) {
    do {
        Storage local = variable("a name for the local");
        Statement let{.kind = StatementKind::let,
                      .place = local.name.place,
                      .name = local.name,
                      .mark = local.mark};
        let.expressions.push_back(std::move(local.initial).value_or(literal(0, local.name.span())));
        into.push_back(std::move(let));
    } while (accept(","));
}

Statement Parser::simple_statement() {
    Statement statement{.kind = StatementKind::assign, .place = peek().place};
    const Token* sign = at("++") || at("--") ? &take() : nullptr;
    statement.expressions.reserve(2);
    statement.expressions.push_back(expression());
    if (sign == nullptr && !at("=") && !compound_operator(peek())) {
        statement.kind = StatementKind::call;
        if (statement.expressions[0].kind != ExpressionKind::call && !at(";") && !at(")"))
            fail_expecting("`=` or a call", word_hint(statement.expressions[0].name.text));
        if (at("{") && statement.expressions[0].name.text == "every")
            fail_expecting("`;`", "write `if (every(…)) { … }`");
        return statement;
    }
    sign = sign != nullptr ? sign : &take();
    statement.op = compound_operator(*sign);
    const bool steps = sign->is("++") || sign->is("--");
    statement.expressions.push_back(steps ? literal(1, sign->span()) : expression());
    return statement;
}

Expression Parser::condition() {
    expect("(", "before the condition");
    Expression test = expression();
    expect(")", "after the condition");
    if (!tree_.classic && at(";") && peek(1).is("{"))
        fail(peek().span(), "this `;` cuts the block off from its condition", "remove it");
    return test;
}

Statement Parser::branch() {
    Statement branch{.kind = StatementKind::branch, .place = peek().place};
    while (accept("if")) {
        branch.expressions.push_back(condition());
        branch.blocks.push_back(body());
        if (!accept("else"))
            return branch;
    }
    branch.blocks.push_back(body());
    return branch;
}

Statement Parser::for_loop() {
    const Span keyword = take().span();
    expect("(", "after `for`");
    std::size_t ahead = at("let") ? 1 : 0;
    while (peek(ahead).kind == TokenKind::word && peek(ahead + 1).is(","))
        ahead += 2;
    if (!tree_.classic && (peek(ahead + 1).is("in") || peek(ahead + 1).is("of")))
        return each_loop(keyword.place);
    Statement loop{.kind = StatementKind::loop, .place = keyword.place};
    loop.blocks.resize(3);
    if (!at(";")) {
        refuse_foreign_statement();
        simple_statements(loop.blocks[0]);
    }
    expect(";", "after the loop's first part");
    loop.expressions.push_back(at(";") ? literal(1, keyword) : expression());
    expect(";", "after the loop's condition");
    if (!at(")"))
        simple_statements(loop.blocks[2]);
    expect(")", "after the loop's step");
    loop.blocks[1] = body();
    return loop;
}

Statement Parser::each_loop(Place place) {
    Statement loop{.kind = StatementKind::each, .place = place};
    loop.expressions.resize(1);
    accept("let");
    do {
        const Name item = name("a name for the item");
        loop.expressions.push_back(
            {.kind = ExpressionKind::name, .span = item.span(), .name = item});
    } while (accept(","));
    expect("in", "after the name");
    loop.expressions[0] = expression();
    expect(")", "after what the loop goes over");
    loop.blocks.push_back(body());
    return loop;
}

bool Parser::at_wait() const {
    const Token& next = peek(1);
    return at("wait") && !tree_.classic && !next.is("=") && !next.is("[") && !next.is(".") &&
           !compound_operator(next);
}

bool Parser::at_sequence() const {
    return at_keyword("sequence") ||
           (at("sequence") && !tree_.classic && (peek(1).is("{") || peek(1).is("(")));
}

Statement Parser::sequence() {
    Statement sequence{.kind = StatementKind::sequence, .place = take().place};
    if (peek().kind == TokenKind::word) {
        sequence.name = name("a name for the sequence");
        tree_.sequences.push_back({sequence.name, at("(")});
    }
    if (accept("(")) {
        sequence.expressions.push_back(expression());
        expect(")", "after the item");
    }
    sequence.blocks.push_back(block());
    return sequence;
}

} // namespace afterglow::vm::syntax
