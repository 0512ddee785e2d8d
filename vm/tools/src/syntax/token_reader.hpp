// The parser's place in the tokens of one file: looking ahead, reporting a mistake, and going on
// after one.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "afterglow/vm/host.hpp"
#include "syntax/lexer.hpp"
#include "syntax/tree.hpp"

#include <set>

namespace afterglow::vm::syntax {

/// What the parsers of a script and of its imports share.
struct Reading {
    const GameFiles& files;
    const Host& host;
    SourceMap& sources;
    Reporter& reporter;
    Tree tree;
    std::set<std::string> scripts;
    std::size_t tokens = 0;
    std::uint32_t import_depth = 0;
    std::uint32_t nesting = 0;
};

class TokenReader {
public:
    TokenReader(Reading& shared, std::string_view file, std::string_view text, Place first);

    const Token& previous() const { return tokens_[next_ - 1]; }
    const Token& peek(std::size_t ahead = 0) const {
        return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
    }
    bool at(std::string_view spelling) const { return tokens_[next_].is(spelling); }
    bool at_end() const { return peek().kind == TokenKind::end; }
    /// Whether one of Glow's own keywords is next, followed by a name.
    bool at_keyword(std::string_view keyword) const;
    const Token& take();
    bool accept(std::string_view spelling);
    void expect(std::string_view spelling, std::string_view where);
    void end_statement();

    Name name(std::string_view what);
    Name optional_mark();
    Span span_from(Place first) const { return {first, previous().end - first}; }
    [[noreturn]] void fail(Span span, std::string message, std::string hint = {});
    [[noreturn]] void fail_expecting(std::string_view what, std::string hint = {});

    /// Notes a Region that ends with the token just taken.
    void end_region(Place first, bool is_routine = false);

    /// Runs `parse`, which reads one statement or declaration, and skips that if it fails.
    template <typename Parse>
    void recovering(Block& into, Parse parse) {
        const std::size_t first = next_;
        try {
            parse();
        } catch (const Mistake&) {
            skip_statement(first);
            into.push_back(salvage(first));
        }
    }

    /// Reads entries with commas between them, and perhaps after them, up to and with `close`.
    template <typename Entry>
    void separated(std::string_view close, Entry entry) {
        while (!accept(close)) {
            entry();
            if (!accept(",") && !at(close) && !(close == "}" && accept(";")))
                fail_expecting("`,` or `" + std::string(close) + "`");
        }
    }

    /// Reads `{`, then statements or declarations up to and with `}`.
    template <typename Parse>
    void braced(Block& into, Parse parse) {
        const Span open = peek().span();
        expect("{", "to begin a block");
        while (!accept("}")) {
            if (at_end()) {
                reporter.error(open, "this `{` is never closed", "a `}` is missing");
                return;
            }
            recovering(into, parse);
        }
    }

    Reading& reading;
    Reporter& reporter = reading.reporter;
    Tree& tree = reading.tree;
    std::string_view script;

private:
    /// Thrown, after its report, by a mistake that ends the statement.
    struct Mistake {};

    bool is_reserved(std::string_view word) const;
    /// Goes back to the token `first` and skips to the end of the statement that begins there. If
    /// it
    /// looks like a declaration, its words become Tree::doubtful.
    void skip_statement(std::size_t first);
    /// A StatementKind::broken of the tokens from `first` up to the next.
    Statement salvage(std::size_t first) const;

    std::vector<Token> tokens_;
    std::size_t next_ = 0;
};

/// Counts a level of nesting while it lives.
class Nested {
public:
    explicit Nested(TokenReader& in);
    ~Nested() { --nesting_; }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;

private:
    std::uint32_t& nesting_;
};

} // namespace afterglow::vm::syntax
