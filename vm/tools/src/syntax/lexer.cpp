#include "syntax/lexer.hpp"

#include "bytecode/characters.hpp"
#include "syntax/habits.hpp"
#include "syntax/limits.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace afterglow::vm::syntax {
namespace {

std::size_t symbol_length(std::string_view rest) {
    const char first = rest[0];
    const char second = rest.size() > 1 ? rest[1] : '\0';
    if (std::string_view("(){}[],;.:?").find(first) != std::string_view::npos)
        return 1;
    if (std::string_view("+-*/%<>=!&|").find(first) == std::string_view::npos)
        return 0;
    const bool doubled =
        second == first && std::string_view("+-<>&|").find(first) != std::string_view::npos;
    return doubled || second == '=' ? 2 : 1;
}

class Lexer {
public:
    Lexer(std::string_view text, Place first, Reporter& reporter)
        : text_(text), first_(first), reporter_(reporter) {}

    std::vector<Token> run() {
        tokens_.reserve(std::min(text_.size() / 3 + 1, max_tokens));
        while (skip_space()) {
            start_ = at_;
            const char next = text_[at_];
            if (is_digit(next) || (next == '.' && is_digit(peek(1))))
                number();
            else if (is_word_character(next))
                word();
            else if (next == '"')
                string("\"");
            else if (next == '\'')
                character();
            else if (static_cast<unsigned char>(next) >= 0x80)
                foreign();
            else
                symbol();
        }
        start_ = at_;
        add(TokenKind::end);
        return std::move(tokens_);
    }

private:
    char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    std::string_view rest() const { return text_.substr(at_); }
    std::string_view spelling() const { return text_.substr(start_, at_ - start_); }
    Span span() const { return {place_of(start_), static_cast<std::uint32_t>(at_ - start_)}; }
    Place place_of(std::size_t offset) const { return first_ + static_cast<Place>(offset); }
    void skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }
    template <typename Test>
    void skip_while(Test test) {
        while (at_ < text_.size() && test(text_[at_]))
            ++at_;
    }

    Token& add(TokenKind kind, float value = 0) {
        if (tokens_.size() > max_tokens)
            reporter_.abandon(span(), fmt::format("a script may have {} tokens", max_tokens));
        tokens_.push_back({spelling(), place_of(start_), place_of(at_), value, kind, new_line_});
        new_line_ = false;
        return tokens_.back();
    }

    void refuse(std::string message, std::string hint = {}) {
        reporter_.error(span(), std::move(message), std::move(hint));
        add(TokenKind::invalid);
    }

    bool skip_space() {
        while (at_ < text_.size()) {
            const char next = text_[at_];
            if (next == ' ' || (next >= '\t' && next <= '\r')) {
                new_line_ = new_line_ || next == '\n';
                ++at_;
            } else if (next == '/' && peek(1) == '/') {
                skip_line();
            } else if (next == '/' && peek(1) == '*') {
                const std::size_t close = text_.find("*/", at_ + 2);
                if (close == std::string_view::npos) {
                    reporter_.last_error({place_of(at_), 2}, "this comment is never closed",
                                         "end it with `*/`");
                    return false;
                }
                at_ = close + 2;
            } else {
                return true;
            }
        }
        return false;
    }

    void word() {
        skip_while(is_word_character);
        // In UTF-8, these bytes begin the letters of other alphabets, from U+00C0 to U+1FFF.
        if (const auto next = static_cast<unsigned char>(peek()); next >= 0xc3 && next < 0xe2)
            foreign_word();
        else if (at_ - start_ > max_name_length)
            refuse(fmt::format("a name may have {} characters", max_name_length));
        else
            add(TokenKind::word);
    }

    void foreign_word() {
        skip_while([](char next) {
            return is_word_character(next) || static_cast<unsigned char>(next) >= 0x80;
        });
        reporter_.error(span(), "a name is made of A to Z, a to z, digits and `_`",
                        "other letters may stand in strings and comments");
        add(TokenKind::word);
    }

    void number() {
        const bool hex = peek() == '0' && (peek(1) == 'x' || peek(1) == 'X');
        const char* const end = text_.data() + text_.size();
        const char* const digits = text_.data() + at_ + (hex ? 2 : 0);
        float value = 0;
        std::uint64_t whole = 0;
        const auto [stop, error] =
            hex ? std::from_chars(digits, end, whole, 16) : std::from_chars(digits, end, value);
        at_ = static_cast<std::size_t>(stop - text_.data());
        const std::string_view read = spelling();
        skip_while([](char next) { return is_word_character(next) || next == '.'; });

        if (error == std::errc::invalid_argument || read.size() != spelling().size()) {
            reporter_.error(span(), fmt::format("`{}` is not a number", spelling().substr(0, 40)),
                            number_hint(read, spelling().substr(read.size())));
        } else if (hex && (error != std::errc{} || whole > 1 << 24)) {
            reporter_.error(span(), "this is too large to be exact",
                            "whole numbers are exact to 0x1000000; a colour is 0xRRGGBB");
        } else if (error != std::errc{} && !is_tiny(read)) {
            reporter_.error(span(), "this number is too large", "the largest is 3.4e38");
        }
        value = hex ? static_cast<float>(whole) : value;
        add(TokenKind::number, value < std::numeric_limits<float>::min() ? 0 : value);
    }

    /// Whether a number that fits no float is too small, as in `1e-99` or `0.000…1`, and so is 0.
    static bool is_tiny(std::string_view out_of_range) {
        return out_of_range.find('-') != std::string_view::npos ||
               (out_of_range.find_first_of("eE") == std::string_view::npos &&
                out_of_range.find_first_not_of('0') == out_of_range.find('.'));
    }

    /// Moves from an opening quote to just past one of `closers` on the same line.
    bool skip_quoted(std::string_view closers) {
        for (++at_; at_ < text_.size() && peek() != '\n'; ++at_) {
            if (closers.find(peek()) != std::string_view::npos) {
                ++at_;
                return true;
            }
            if (peek() == '\\' && at_ + 1 < text_.size() && peek(1) != '\n')
                ++at_;
        }
        return false;
    }

    void string(std::string_view closers) {
        if (skip_quoted(closers))
            add(TokenKind::string).text = text_.substr(start_ + 1, at_ - start_ - 2);
        else if (spelling().find("\u201d") != std::string_view::npos)
            refuse("this string ends with a curly quote", "write a plain `\"`");
        else
            refuse("this string is never closed", "end it with `\"` on the same line");
    }

    void character() {
        if (!skip_quoted("'")) {
            refuse("this character is never closed", "write one character in quotes, as in 'A'");
            return;
        }
        const std::string_view inside = text_.substr(start_ + 1, at_ - start_ - 2);
        std::size_t read = 0;
        const char32_t code =
            inside.empty() ? 0 : read_character(inside, read, place_of(start_ + 1), reporter_);
        if (inside.empty() || read != inside.size())
            refuse("single quotes hold exactly one character", "a string has double quotes");
        else
            add(TokenKind::number, static_cast<float>(code));
    }

    void foreign() {
        const char32_t code = read_character(text_, at_, first_, reporter_);
        const std::optional<Lookalike> lookalike = find_lookalike(code);
        if (!lookalike && code >= 0xc0 && code < 0x2000) {
            foreign_word();
            return;
        }
        const std::string name =
            fmt::format("{} (U+{:04X})", lookalike ? lookalike->name : "an unexpected character",
                        static_cast<std::uint32_t>(code));
        reporter_.error(span(), "this is " + name, lookalike ? std::string(lookalike->hint) : "");
        if (lookalike && lookalike->role == Lookalike::Role::space)
            return;
        if (lookalike && lookalike->role == Lookalike::Role::quote)
            skip_to_closing_quote();
        add(TokenKind::invalid);
    }

    void skip_to_closing_quote() {
        while (at_ < text_.size() && peek() != '\n') {
            const bool plain = peek() == '"' || peek() == '\'';
            const bool curly = rest().starts_with("\u201d") || rest().starts_with("\u2019");
            at_ += curly ? 3 : 1;
            if (plain || curly)
                return;
        }
    }

    bool at_foreign_comment() const {
        const bool between_statements = tokens_.empty() || tokens_.back().is(";") ||
                                        tokens_.back().is("{") || tokens_.back().is("}");
        const bool dashes = peek() == '-' && peek(1) == '-' && !is_word_character(peek(2));
        return between_statements && (dashes || peek() == '#');
    }

    void symbol() {
        if (at_foreign_comment()) {
            const bool directive = rest().starts_with("#define") || rest().starts_with("#include");
            reporter_.error({place_of(at_), peek() == '#' ? 1U : 2U},
                            directive ? "Glow has no preprocessor" : "a comment begins with `//`",
                            directive ? "write `inline NAME = value;` or `import \"file\";`" : "");
            skip_line();
        } else if (const std::optional<Habit> habit = find_symbol_habit(rest())) {
            at_ += habit->spelling.size();
            refuse(fmt::format("Glow has no `{}`", habit->spelling), std::string(habit->hint));
        } else if (const std::size_t length = symbol_length(rest()); length > 0) {
            at_ += length;
            add(TokenKind::symbol);
        } else {
            const char stray = text_[at_++];
            refuse(stray > ' ' && stray < 0x7f
                       ? fmt::format("unexpected `{}`", stray)
                       : fmt::format("unexpected control character {}", static_cast<int>(stray)));
        }
    }

    std::string_view text_;
    Place first_;
    Reporter& reporter_;
    std::vector<Token> tokens_;
    std::size_t start_ = 0;
    std::size_t at_ = 0;
    bool new_line_ = false;
};

std::optional<char32_t> read_escape(std::string_view text, std::size_t& at) {
    constexpr std::string_view written = "nt0\\\"'{}";
    constexpr std::string_view meant("\n\t\0\\\"'{}", written.size());
    if (at == text.size())
        return std::nullopt;
    if (const std::size_t which = written.find(text[at]); which != std::string_view::npos) {
        ++at;
        return meant[which];
    }
    if (!text.substr(at).starts_with("u{"))
        return std::nullopt;
    std::uint32_t code = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + at + 2, end, code, 16);
    if (error != std::errc{} || stop == end || *stop != '}' || !is_code_point(code))
        return std::nullopt;
    at = static_cast<std::size_t>(stop + 1 - text.data());
    return code;
}

} // namespace

std::vector<Token> tokenize(std::string_view text, Place first, Reporter& reporter) {
    return Lexer(text, first, reporter).run();
}

char32_t read_character(std::string_view text, std::size_t& at, Place first, Reporter& reporter) {
    const Place place = first + static_cast<Place>(at);
    if (text[at] == '\\') {
        const std::optional<char32_t> code = read_escape(text, ++at);
        if (!code) {
            reporter.error({place, 2}, "unknown escape",
                           R"(there are \n, \t, \", \', \\, \{, \} and \u{20AC})");
        }
        return code.value_or('?');
    }
    const char* next = text.data() + at;
    if (utf8::find_invalid(next, text.data() + std::min(at + 4, text.size())) == next) {
        reporter.error({place, 1}, "this character is not UTF-8", "save the file as UTF-8");
        ++at;
        return U'\ufffd';
    }
    const char32_t code = utf8::unchecked::next(next);
    at = static_cast<std::size_t>(next - text.data());
    return code;
}

} // namespace afterglow::vm::syntax
