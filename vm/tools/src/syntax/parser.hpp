// A recursive-descent parser for the tokens of one file. Its parts are in parser.cpp (tokens and
// recovery) and parse_*.cpp.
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

/// Adds a file's declarations and statements to the tree, unless they are there already.
void read_script(Reading& reading, const std::string& script);

class Parser {
public:
    Parser(Reading& reading, std::string_view script, std::string_view text, Place first);

    void file();

private:
    /// Thrown, after its report, by a mistake that ends the statement.
    struct Mistake {};

    /// Counts a level of nesting while it lives.
    class Nested {
    public:
        explicit Nested(Parser& parser);
        ~Nested() { --reading_.nesting; }
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;

    private:
        Reading& reading_;
    };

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
    bool is_reserved(std::string_view word) const;
    Name name(std::string_view what);
    Name optional_mark();
    Span span_from(Place first) const { return {first, tokens_[next_ - 1].end - first}; }
    [[noreturn]] void fail(Span span, std::string message, std::string hint = {});
    [[noreturn]] void fail_expecting(std::string_view what, std::string hint = {});
    void skip_statement(std::size_t first);
    /// A StatementKind::broken of the tokens from `first` up to the next.
    Statement salvage(std::size_t first) const;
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
                reporter_.error(open, "this `{` is never closed", "a `}` is missing");
                return;
            }
            recovering(into, parse);
        }
    }

    // Declarations.
    bool at_declaration() const;
    const AssetKind* asset_kind_ahead() const;
    void declaration();
    void section_entry(Section& section);
    void import();
    void storage(Lifetime lifetime);
    void array(Lifetime lifetime);
    void pool(Lifetime lifetime);
    Storage variable(std::string_view what);
    void function();
    void scene();
    void asset(const AssetKind& kind);
    Definition definition();
    void properties(std::vector<Definition>& into);
    /// An expression, or a list of these in braces.
    Expression declared_value(bool plain_strings);

    // Statements.
    void statement(Block& into);
    Block block();
    Block body();
    void simple_statements(Block& into);
    Statement simple_statement();
    void lets(Block& into);
    Statement branch();
    Statement for_loop();
    Statement each_loop(Place place);
    bool at_sequence() const;
    bool at_wait() const;
    Statement sequence();
    Expression condition();
    void refuse_foreign_statement();

    // Expressions.
    Expression expression();
    Expression binary(int lowest);
    Expression unary();
    Expression postfix();
    Expression primary();
    Expression finish(Expression expression, Place first);
    template <typename... Operands>
    Expression operation(bytecode::Op op, Place first, Operands... operands);

    // Strings.
    Expression string_literal();
    /// One string token, or with `joined` all that are adjacent, in which braces are plain text.
    Expression plain_string(bool joined);
    void insertion(const Token& token, std::size_t& at, bytecode::Piece& piece, Expression& into);

    Reading& reading_;
    Reporter& reporter_;
    Tree& tree_;
    std::string_view script_;
    std::vector<Token> tokens_;
    std::size_t next_ = 0;
};

} // namespace afterglow::vm::syntax
