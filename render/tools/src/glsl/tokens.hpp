// GLSL as a list of tokens, each of which knows the place in the user's files that caused it.
#pragma once

#include "afterglow/core/diagnostics.hpp"

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow::render::glsl {

enum class TokenKind : std::uint8_t {
    name,
    member, ///< A name after a dot, once the preprocessor is done.
    number,
    symbol,
    string, ///< With its quotes. Only directives take them.
    stray,  ///< A character that GLSL does not have.
    end,
};

struct Place {
    std::uint32_t source = 0; ///< From 1; 0 is nowhere.
    std::uint32_t offset = 0;
    std::uint32_t length = 0;
};

struct Token {
    std::string_view text;
    Place place;
    TokenKind kind = TokenKind::end;
    bool starts_line = false;
    bool follows_space = false;
    bool sealed = false; ///< Met inside the macro of its own name, so never to be expanded.
    bool ours = false;   ///< Written by the engine, so never to be renamed.

    bool operator==(std::string_view other) const {
        return text == other && kind != TokenKind::member;
    }
    bool is_name() const { return kind == TokenKind::name; }
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// The token at `index`, or an end token if there is none: `index - 1` may wrap around.
const Token& at(TokenSpan tokens, std::size_t index);
void append(Tokens& tokens, TokenSpan more);
/// Whether two tokens would be read otherwise with no space between them.
bool would_join(std::string_view first, std::string_view second);

/// The size of all the files of a shader, each counted for every pass that reads it.
inline constexpr std::size_t max_source_bytes = std::size_t{8} << 20;

/// Owns the text that tokens point into.
class Sources {
public:
    /// The tokens of a file that messages call `name`. With no name, they have no place.
    Tokens read(std::string name, std::string text);
    /// The tokens of code that the engine writes on behalf of `cause`.
    Tokens write(std::string text, Place cause = {});
    std::string_view keep(std::string text);

    Location locate(Place place) const;
    Error error(const Token& token, std::string message, std::string hint = {}) const;

private:
    struct File {
        std::string name;
        std::string text;
    };
    std::deque<File> files_;
    std::size_t file_bytes_ = 0;
    std::deque<std::string> kept_;
};

} // namespace afterglow::render::glsl
