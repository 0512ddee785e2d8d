#include "glsl/tokens.hpp"

#include "afterglow/render/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace afterglow::render::glsl {
namespace {

constexpr std::string_view no_break_space = "\xc2\xa0";

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool continues_name(char letter) {
    const char lower = static_cast<char>(letter | 0x20);
    return is_digit(letter) || letter == '_' || (lower >= 'a' && lower <= 'z');
}

template <typename Test>
std::size_t skip_while(std::string_view text, std::size_t from, Test test) {
    while (from < text.size() && test(text[from]))
        ++from;
    return from;
}

std::size_t number_length(std::string_view text) {
    std::size_t length = skip_while(text, 0, is_digit);
    if (text.substr(length).starts_with('.'))
        length = skip_while(text, length + 1, is_digit);
    if (length + 1 < text.size() && (text[length] | 0x20) == 'e' &&
        (text[length + 1] == '-' || text[length + 1] == '+'))
        length += 2;
    return skip_while(text, length, continues_name);
}

std::size_t symbol_length(std::string_view text) {
    constexpr std::array<std::string_view, 22> long_symbols = {
        "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
        "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    if (std::string_view("()[]{},;.?:~").find(text[0]) != std::string_view::npos)
        return 1;
    for (const std::string_view symbol : long_symbols)
        if (text.starts_with(symbol))
            return symbol.size();
    return std::string_view("+-*/%<>=!&|^#").find(text[0]) != std::string_view::npos ? 1 : 0;
}

std::pair<TokenKind, std::size_t> first_token(std::string_view text) {
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1])))
        return {TokenKind::number, number_length(text)};
    if (continues_name(text[0]))
        return {TokenKind::name, skip_while(text, 0, continues_name)};
    if (const std::size_t length = symbol_length(text))
        return {TokenKind::symbol, length};
    if (text[0] == '"') {
        const std::size_t close = text.find_first_of("\"\n", 1);
        if (close != std::string_view::npos && text[close] == '"')
            return {TokenKind::string, close + 1};
    }
    return {TokenKind::stray, first_character(text).bytes};
}

/// The length of the space or comment that `text` begins with, or 0.
std::size_t gap_length(std::string_view text) {
    if (static_cast<unsigned char>(text[0]) <= ' ')
        return 1;
    if (text.starts_with("//"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    return text.starts_with(no_break_space) ? no_break_space.size() : 0;
}

Tokens split(std::string_view text) {
    Tokens tokens;
    Token next{.starts_line = true};
    for (std::size_t offset = 0; offset < text.size();) {
        const std::string_view rest = text.substr(offset);
        if (const std::size_t gap = gap_length(rest)) {
            next.starts_line |= rest[0] == '\n';
            next.follows_space = true;
            offset += gap;
            continue;
        }
        const auto [kind, length] = first_token(rest);
        next.kind = kind;
        next.text = rest.substr(0, length);
        next.place = {0, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
        tokens.push_back(next);
        next = {};
        offset += length;
    }
    return tokens;
}

} // namespace

const Token& at(TokenSpan tokens, std::size_t index) {
    static constexpr Token none;
    return index < tokens.size() ? tokens[index] : none;
}

void append(Tokens& tokens, TokenSpan more) {
    tokens.insert(tokens.end(), more.begin(), more.end());
}

bool would_join(std::string_view first, std::string_view second) {
    const std::string joined = std::string(first).append(second);
    return gap_length(joined) > 0 || first_token(joined).second != first.size();
}

Tokens Sources::read(std::string name, std::string text) {
    file_bytes_ += name.empty() ? 0 : text.size();
    if (file_bytes_ > max_source_bytes)
        throw Error(
            fmt::format("a shader's files may have at most {} MB in all", max_source_bytes >> 20));
    // A backslash joins two lines even within a token or a comment, so lines are joined first.
    constexpr std::string_view joint = "\\\n";
    std::string joined;
    std::vector<std::size_t> joints;
    std::size_t from = 0;
    for (std::size_t found = 0; (found = text.find(joint, from)) != std::string::npos;) {
        joined.append(text, from, found - from);
        joints.push_back(joined.size());
        from = found + joint.size();
    }
    joined.append(text, from);

    const bool placed = !name.empty();
    if (placed)
        files_.push_back({std::move(name), std::move(text)});
    Tokens tokens = split(keep(std::move(joined)));
    for (Token& token : tokens) {
        const auto passed = std::ranges::upper_bound(joints, token.place.offset) - joints.begin();
        token.place.offset += static_cast<std::uint32_t>(passed * joint.size());
        token.place.source = placed ? static_cast<std::uint32_t>(files_.size()) : 0;
    }
    return tokens;
}

Tokens Sources::write(std::string text, Place cause) {
    Tokens tokens = split(keep(std::move(text)));
    for (Token& token : tokens) {
        token.place = cause;
        token.ours = true;
    }
    return tokens;
}

std::string_view Sources::keep(std::string text) {
    return kept_.emplace_back(std::move(text));
}

Location Sources::locate(Place place) const {
    if (place.source == 0)
        return {.file = files_.empty() ? std::string() : files_.front().name};
    const File& file = files_[place.source - 1];
    return afterglow::locate(file.name, file.text, place.offset, place.length);
}

Error Sources::error(const Token& token, std::string message, std::string hint) const {
    return {locate(token.place), std::move(message), std::move(hint)};
}

} // namespace afterglow::render::glsl
