// The syntax tree of a script and its imports. Names point into the SourceMap's text.
#pragma once

#include "afterglow/core/layout.hpp"
#include "bytecode/code.hpp"
#include "syntax/reporter.hpp"

#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace afterglow::vm::syntax {

struct Name {
    std::string_view text; ///< Empty where an optional name is left out.
    Place place = 0;
    std::uint32_t symbol = 0; ///< What it means. See check/resolve/resolve.hpp.

    Span span() const { return {place}; }
};

enum class ExpressionKind : std::uint8_t {
    number,
    string, ///< Tree::texts[text], with an operand for each insertion.
    name,
    operation, ///< An operator and its operands.
    call,      ///< `name(operands)`.
    subscript, ///< `operands[0][operands[1], …]`.
    field,     ///< `operands[0].name`.
    list,      ///< `{ operands }`, in a declaration.
    rows,      ///< Level art: an operand for each row, each a string with no insertions.
};

struct Expression {
    ExpressionKind kind = ExpressionKind::number;
    bytecode::Op op = bytecode::Op::constant;
    std::uint16_t depth = 1;
    Span span;
    float number = 0;
    std::uint32_t text = 0;
    std::uint32_t id = 0; ///< Under which the checker keeps what it knows of it.
    Name name;
    std::vector<Expression> operands;
};

inline bool is_name(const Expression& expression) {
    return expression.kind == ExpressionKind::name;
}

inline bool is_literal_zero(const Expression& expression) {
    return expression.kind == ExpressionKind::number && expression.number == 0;
}

enum class StatementKind : std::uint8_t {
    let,    ///< `let name: mark = expressions[0]`.
    alias,  ///< `inline name = expressions[0]`, in a block.
    assign, ///< `expressions[0] op= expressions[1]`.
    call,
    block,
    branch, ///< A block for each expression, and perhaps one more for `else`.
    loop,   ///< `for (blocks[0]; expressions[0]; blocks[2]) blocks[1]`.
    each,   ///< `for (expressions[1], … in expressions[0]) blocks[0]`.
    break_loop,
    continue_loop,
    leave,    ///< `return`.
    sequence, ///< `sequence name (expressions[0]) blocks[0]`.
    wait,
    enter,  ///< `goto name`.
    broken, ///< What could not be parsed. Its expressions are the names in it, for an editor.
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
    StatementKind kind = StatementKind::call;
    std::optional<bytecode::Op> op;
    /// It is a `wait`, or holds one of the sequence around it. follow_sequences sets the latter.
    bool waits = false;
    /// A `wait` that an edit has removed. A sequence may go on from it, but never stops there.
    bool is_landing = false;
    /// For a sequence and its waits and locals, a number that outlasts edits. See
    /// check/sequences/lineage.hpp.
    std::uint32_t identity = 0;
    Place place = 0;
    Name name;
    Name mark;
    std::vector<Expression> expressions;
    std::vector<Block> blocks;
};

/// A variable, an array, a field or a parameter.
struct Storage {
    Name name;
    Name mark; ///< After the `:`.
    Lifetime lifetime = Lifetime::scene;
    bool is_array = false;
    std::vector<Expression> size;
    std::optional<Expression> initial;
};

struct Pool {
    Name name;
    Lifetime lifetime = Lifetime::scene;
    Expression capacity;
    std::vector<Storage> fields;
};

struct Function {
    Name name;
    Name mark;
    std::vector<Storage> parameters;
    Block body;
};

/// An `inline`, or an entry between the braces of `game` or of an asset.
struct Definition {
    Name name;
    Expression value;
};

struct Asset {
    Name keyword;
    Name name;
    Name form;
    std::optional<Expression> file;
    std::string script; ///< The file that declares it, as GameFiles names it.
    std::vector<Definition> properties;
};

struct NamedSequence {
    Name name;
    bool per_item = false;
    std::uint32_t identity = 0;
};

/// The top level, or a scene.
struct Section {
    Name name;
    std::vector<Statement> starts; ///< Blocks.
    Block tick;
};

/// The places from `first` up to `end`, outside which the locals declared there are out of sight.
struct Region {
    Place first = 0;
    Place end = 0;
    bool is_routine = false; ///< Nor are any locals from outside in sight within it.

    bool holds(Place place) const { return place >= first && place < end; }
};

struct Tree {
    bool classic = false;
    std::vector<Definition> settings;
    std::vector<Definition> inlines;
    std::vector<Storage> storage;
    std::vector<Pool> pools;
    std::vector<Function> functions;
    std::vector<Asset> assets;
    std::vector<NamedSequence> sequences;
    Section top;
    std::vector<Section> scenes;
    std::vector<std::vector<bytecode::Piece>> texts;
    /// Names that may be declared in what could not be parsed, and so are not reported as unknown.
    std::unordered_set<std::string_view> doubtful;
    std::vector<Region> regions; ///< For an editor, which asks about places.

    /// What a string with no insertions says.
    std::string text_of(const Expression& string) const {
        return texts[string.text].empty() ? "" : texts[string.text].front().text;
    }
};

} // namespace afterglow::vm::syntax
