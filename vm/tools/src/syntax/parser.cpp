#include "syntax/parser.hpp"

#include "syntax/habits.hpp"
#include "syntax/limits.hpp"

#include <fmt/core.h>

namespace afterglow::vm::syntax {

Parser::Parser(Reading& reading, std::string_view script, std::string_view text, Place first)
    : reading_(reading), reporter_(reading.reporter), tree_(reading.tree), script_(script),
      tokens_(tokenize(text, first, reading.reporter)) {
    reading.tokens += tokens_.size() - 1;
    if (reading.tokens > max_tokens)
        reporter_.abandon({first}, fmt::format("a script may have {} tokens", max_tokens));
}

Parser::Nested::Nested(Parser& parser) : reading_(parser.reading_) {
    if (reading_.nesting >= max_nesting) {
        reading_.reporter.abandon(
            parser.peek().span(), "this is nested too deeply",
            fmt::format("blocks and brackets may be {} deep; move some into a function",
                        max_nesting));
    }
    ++reading_.nesting;
}

bool Parser::at_keyword(std::string_view keyword) const {
    return at(keyword) && !tree_.classic && peek(1).kind == TokenKind::word;
}

const Token& Parser::take() {
    const Token& token = tokens_[next_];
    next_ += at_end() ? 0 : 1;
    return token;
}

bool Parser::accept(std::string_view spelling) {
    const bool found = at(spelling);
    next_ += found ? 1 : 0;
    return found;
}

void Parser::expect(std::string_view spelling, std::string_view where) {
    if (!accept(spelling))
        fail_expecting(fmt::format("`{}` {}", spelling, where));
}

void Parser::end_statement() {
    if (accept(";"))
        return;
    if (peek().kind == TokenKind::invalid || !(peek().starts_line || at("}") || at_end()))
        fail_expecting("`;`");
    reporter_.error({tokens_[next_ - 1].end, 1}, "expected `;` at the end of this statement",
                    "add `;` here");
}

bool Parser::is_reserved(std::string_view word) const {
    if (word == "if" || word == "else" || word == "while" || word == "for" || word == "inline")
        return true;
    return !tree_.classic && (word == "let" || word == "var" || word == "fn" || word == "in" ||
                              word == "break" || word == "continue" || word == "return");
}

Name Parser::name(std::string_view what) {
    if (peek().kind != TokenKind::word)
        fail_expecting(what);
    if (is_reserved(peek().text))
        fail_expecting(what, fmt::format("`{}` is a keyword", peek().text));
    const Token& token = take();
    return {token.text, token.place};
}

Name Parser::optional_mark() {
    if (at(":") && peek(1).kind == TokenKind::number) {
        fail(peek().span(), "expected `=` before a value, found `:`",
             "`: name` marks what holds an item of a pool");
    }
    return accept(":") ? name("the name of a pool") : Name{};
}

void Parser::fail(Span span, std::string message, std::string hint) {
    reporter_.error(span, std::move(message), std::move(hint));
    throw Mistake{};
}

void Parser::fail_expecting(std::string_view what, std::string hint) {
    const Token& found = peek();
    if (found.kind == TokenKind::invalid)
        throw Mistake{};
    if (at_end()) {
        fail({next_ > 0 ? tokens_[next_ - 1].end : found.place, 1},
             fmt::format("expected {}, but nothing follows", what), std::move(hint));
    }
    if (hint.empty() && found.kind == TokenKind::word)
        hint = word_hint(found.text);
    else if (hint.empty() && at("="))
        hint = "`==` compares; an assignment is a statement of its own";
    else if (hint.empty() && (at("++") || at("--")))
        hint = fmt::format("`x{};` is a statement of its own, and has no value", found.text);
    fail(found.span(),
         found.kind == TokenKind::string
             ? fmt::format("expected {}, found a string", what)
             : fmt::format("expected {}, found `{}`", what, found.text.substr(0, 40)),
         std::move(hint));
}

void Parser::skip_statement(std::size_t first) {
    const std::size_t mistake = next_;
    const bool declares = tokens_[first].kind == TokenKind::word &&
                          tokens_[first + 1].kind == TokenKind::word &&
                          !tokens_[first].is("return");
    const bool is_for = tokens_[first].is("for");
    int braces = 0;
    int brackets = 0;
    for (next_ = first; !at_end() && !(at("}") && braces == 0 && next_ > first);) {
        const Token& token = take();
        if (declares && braces == 0 && token.kind == TokenKind::word)
            tree_.doubtful.insert(token.text);
        braces += token.is("{") ? 1 : token.is("}") ? -1 : 0;
        brackets += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        const bool in_header = is_for && brackets > 0 && token.is(";");
        const bool lost_end = token.kind == TokenKind::invalid && peek().starts_line;
        if (next_ > mistake && braces <= 0 && !in_header && !at("else") &&
            (token.is(";") || token.is("}") || lost_end))
            return;
    }
}

void Parser::file() {
    while (!at_end()) {
        recovering([&] {
            if (at("}"))
                fail(peek().span(), "this `}` closes nothing");
            else if (at("inline"))
                if (tree_.classic)
                    statement(tree_.top.tick);
                else
                    tree_.inlines.push_back(definition());
            else if (at("start") || !at_declaration())
                section_entry(tree_.top);
            else
                declaration();
        });
    }
}

} // namespace afterglow::vm::syntax
