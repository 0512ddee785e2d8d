#include "syntax/grammar.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <charconv>

namespace afterglow::vm::syntax {
namespace {

using bytecode::Insertion;
using bytecode::Piece;

void copy_character(const Token& token, std::size_t& at, std::string& into, Reporter& reporter) {
    utf8::append(read_character(token.text, at, token.place + 1, reporter),
                 std::back_inserter(into));
}

/// The first `:` that answers no `?`.
std::size_t find_format(std::string_view inside) {
    int questions = 0;
    for (std::size_t at = 0; at < inside.size(); ++at)
        if (inside[at] == '\'')
            at = std::min(inside.find('\'', at + 2), inside.size());
        else if (inside[at] == '?')
            ++questions;
        else if (inside[at] == ':' && questions-- == 0)
            return at;
    return inside.size();
}

std::optional<std::uint8_t> read_count(std::string_view& format) {
    std::uint8_t count = 0;
    const auto [stop, error] = std::from_chars(format.data(), format.data() + format.size(), count);
    if (error != std::errc{})
        return std::nullopt;
    format.remove_prefix(static_cast<std::size_t>(stop - format.data()));
    return count;
}

bool read_format(std::string_view format, Piece& piece) {
    piece.zeros = format.starts_with('0');
    piece.width = read_count(format).value_or(0);
    if (format.starts_with('.')) {
        format.remove_prefix(1);
        piece.decimals = read_count(format);
        return piece.decimals && (format.empty() || format == "f");
    }
    if (format == "c" || format == "s") {
        piece.insertion = format == "c" ? Insertion::character : Insertion::string;
        return true;
    }
    return format.empty();
}

void parse_insertion(TokenReader& in, const Token& token, std::size_t& at, Piece& piece,
                     Expression& into) {
    const Place open = token.place + 1 + static_cast<Place>(at);
    const std::size_t close = token.text.find('}', at);
    if (close == std::string_view::npos || close == at + 1) {
        in.fail({open, 1}, "expected a value and `}` after this `{`",
                "`{score}` inserts a value, and `{{` is a plain brace");
    }
    const std::string_view inside = token.text.substr(at + 1, close - at - 1);
    at = close + 1;

    const std::size_t colon = find_format(inside);
    piece.insertion = Insertion::number;
    if (colon < inside.size() && !read_format(inside.substr(colon + 1), piece)) {
        in.fail(
            {open + 1 + static_cast<Place>(colon),
             static_cast<std::uint32_t>(inside.size() - colon)},
            "unknown format",
            "`:6` pads, `:06` pads with zeros, `:.1` rounds, `:c` is a character, `:s` a string");
    }
    TokenReader inner(in.reading, in.script, inside.substr(0, colon), open + 1);
    into.operands.push_back(parse_expression(inner));
    if (!inner.at_end())
        inner.fail_expecting("`}`", "`{score}` inserts a value, and `{{` is a plain brace");
}

} // namespace

Expression parse_plain_string(TokenReader& in, bool joined) {
    const Place first = in.peek().place;
    Piece piece;
    do {
        const Token& token = in.take();
        for (std::size_t at = 0; at < token.text.size();)
            copy_character(token, at, piece.text, in.reporter);
    } while (joined && in.peek().kind == TokenKind::string);
    in.tree.texts.push_back({std::move(piece)});
    return finish(in,
                  {.kind = ExpressionKind::string,
                   .text = static_cast<std::uint32_t>(in.tree.texts.size() - 1)},
                  first);
}

Expression parse_string_literal(TokenReader& in) {
    const Place first = in.peek().place;
    Expression literal{.kind = ExpressionKind::string};
    std::vector<Piece> pieces(1);
    while (in.peek().kind == TokenKind::string) {
        const Token& token = in.take();
        for (std::size_t at = 0; at < token.text.size();) {
            const std::string_view rest = token.text.substr(at);
            if (rest.starts_with("{{") || rest.starts_with("}}")) {
                pieces.back().text += rest[0];
                at += 2;
            } else if (rest[0] == '{') {
                parse_insertion(in, token, at, pieces.back(), literal);
                pieces.emplace_back();
            } else {
                copy_character(token, at, pieces.back().text, in.reporter);
            }
        }
    }
    if (pieces.back().text.empty())
        pieces.pop_back();
    literal.text = static_cast<std::uint32_t>(in.tree.texts.size());
    in.tree.texts.push_back(std::move(pieces));
    return finish(in, std::move(literal), first);
}

} // namespace afterglow::vm::syntax
