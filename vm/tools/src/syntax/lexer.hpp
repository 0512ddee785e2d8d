// Source text to tokens. Keywords are words like any other: the parser tells them by their place.
#pragma once

#include "syntax/reporter.hpp"

#include <string_view>
#include <vector>

namespace afterglow::vm::syntax {

enum class TokenKind : std::uint8_t {
    word,
    number,
    string,
    symbol,
    invalid, ///< Already reported.
    end,
};

struct Token {
    std::string_view text; ///< For a string, what stands between the quotes.
    Place place = 0;
    Place end = 0;
    float value = 0;
    TokenKind kind = TokenKind::end;
    bool starts_line = false;

    bool is(std::string_view spelling) const {
        return kind != TokenKind::string && text.size() == spelling.size() &&
               text[0] == spelling[0] && text == spelling;
    }
    Span span() const { return {place, end - place}; }
};

/// The tokens of `text`, whose first byte is at `first`. The last is TokenKind::end.
std::vector<Token> tokenize(std::string_view text, Place first, Reporter& reporter);

/// Reads the character or escape at `text[at]`, where `text` begins at `first`, and moves past it.
char32_t read_character(std::string_view text, std::size_t& at, Place first, Reporter& reporter);

} // namespace afterglow::vm::syntax
