#include "syntax/token_reader.hpp"

#include "syntax/habits.hpp"

#include <fmt/core.h>

#include <utility>

namespace afterglow::vm::syntax {

TokenReader::TokenReader(Reading& shared, std::string_view file, std::string_view text, Place first)
    : reading(shared), script(file), tokens_(tokenize(text, first, reporter)) {
    reading.tokens += tokens_.size() - 1;
    if (reading.tokens > max_tokens)
        reporter.abandon({first}, fmt::format("a script may have {} tokens", max_tokens));
}

Nested::Nested(TokenReader& in) : nesting_(in.reading.nesting) {
    if (nesting_ >= max_nesting) {
        in.reporter.abandon(
            in.peek().span(), "this is nested too deeply",
            fmt::format("blocks and brackets may be {} deep; move some into a function",
                        max_nesting));
    }
    ++nesting_;
}

bool TokenReader::at_keyword(std::string_view keyword) const {
    return at(keyword) && !tree.classic && peek(1).kind == TokenKind::word;
}

const Token& TokenReader::take() {
    const Token& token = tokens_[next_];
    next_ += at_end() ? 0 : 1;
    return token;
}

bool TokenReader::accept(std::string_view spelling) {
    const bool found = at(spelling);
    next_ += found ? 1 : 0;
    return found;
}

void TokenReader::expect(std::string_view spelling, std::string_view where) {
    if (!accept(spelling))
        fail_expecting(fmt::format("`{}` {}", spelling, where));
}

void TokenReader::end_statement() {
    if (accept(";"))
        return;
    if (peek().kind == TokenKind::invalid || !(peek().starts_line || at("}") || at_end()))
        fail_expecting("`;`");
    reporter.error({previous().end, 1}, "expected `;` at the end of this statement",
                   "add `;` here");
}

bool TokenReader::is_reserved(std::string_view word) const {
    if (word == "if" || word == "else" || word == "while" || word == "for" || word == "inline")
        return true;
    return !tree.classic && (word == "let" || word == "var" || word == "fn" || word == "in" ||
                             word == "break" || word == "continue" || word == "return");
}

Name TokenReader::name(std::string_view what) {
    if (peek().kind != TokenKind::word)
        fail_expecting(what);
    if (is_reserved(peek().text))
        fail_expecting(what, fmt::format("`{}` is a keyword", peek().text));
    const Token& token = take();
    return {token.text, token.place};
}

Name TokenReader::optional_mark() {
    if (at(":") && peek(1).kind == TokenKind::number) {
        fail(peek().span(), "expected `=` before a value, found `:`",
             "`: name` marks what holds an item of a pool");
    }
    return accept(":") ? name("the name of a pool") : Name{};
}

void TokenReader::fail(Span span, std::string message, std::string hint) {
    reporter.error(span, std::move(message), std::move(hint));
    throw Mistake{};
}

void TokenReader::fail_expecting(std::string_view what, std::string hint) {
    const Token& found = peek();
    if (found.kind == TokenKind::invalid)
        throw Mistake{};
    if (at_end()) {
        fail({next_ > 0 ? previous().end : found.place, 1},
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

void TokenReader::skip_statement(std::size_t first) {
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
            tree.doubtful.insert(token.text);
        braces += token.is("{") ? 1 : token.is("}") ? -1 : 0;
        brackets += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        const bool in_header = is_for && brackets > 0 && token.is(";");
        const bool lost_end = token.kind == TokenKind::invalid && peek().starts_line;
        if (next_ > mistake && braces <= 0 && !in_header && !at("else") &&
            (token.is(";") || token.is("}") || lost_end))
            return;
    }
}

Statement TokenReader::salvage(std::size_t first) const {
    const auto name_at = [&](std::size_t index) {
        const Token& token = tokens_[index];
        const bool is_name =
            index < next_ && token.kind == TokenKind::word && !is_reserved(token.text);
        return is_name ? Name{token.text, token.place} : Name{{}, tokens_[index - 1].end};
    };
    Statement broken{.kind = StatementKind::broken, .place = tokens_[first].place};
    // The path at hand, such as `shots[i].target.`, within each bracket that is open.
    std::vector<std::optional<Expression>> paths(1);
    const auto end_path = [&] {
        if (std::optional<Expression> path = std::exchange(paths.back(), {}))
            broken.expressions.push_back(std::move(*path));
    };
    const auto extend_path = [&](ExpressionKind kind, Name field, Place end) {
        std::optional<Expression>& path = paths.back();
        if (!path || path->depth == max_nesting)
            return end_path();
        Expression longer{.kind = kind,
                          .depth = static_cast<std::uint16_t>(path->depth + 1),
                          .span = {path->span.place, end - path->span.place},
                          .name = field};
        longer.operands.resize(kind == ExpressionKind::field ? 1 : 2); // Any index is read as 0.
        longer.operands[0] = std::move(*path);
        path = std::move(longer);
    };
    for (std::size_t index = first; index < next_; ++index) {
        const Token& token = tokens_[index];
        if (token.is(".")) {
            const Name field = name_at(index + 1);
            index += field.text.empty() ? 0 : 1;
            extend_path(ExpressionKind::field, field, tokens_[index].end);
        } else if (token.is("[")) {
            paths.emplace_back();
        } else if (token.is("]") && paths.size() > 1) {
            end_path();
            paths.pop_back();
            extend_path(ExpressionKind::subscript, {}, token.end);
        } else {
            end_path();
            if (token.kind == TokenKind::word)
                paths.back() = Expression{.kind = ExpressionKind::name,
                                          .span = token.span(),
                                          .name = {token.text, token.place}};
        }
    }
    for (; !paths.empty(); paths.pop_back())
        end_path();
    return broken;
}

void TokenReader::end_region(Place first, bool is_routine) {
    // What is still open at the end of the file goes on to there.
    const Token& last = previous();
    const bool is_closed = last.is("}") || last.is(";");
    tree.regions.push_back({first, is_closed ? last.end : peek().place + 1, is_routine});
}

} // namespace afterglow::vm::syntax
