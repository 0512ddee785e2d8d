// Bytecode in memory: what the compiler and the decoder make, the verifier accepts and a machine
// lowers. Control flow is structured, arrays and pools are always named outright, and every
// expression has a type, so an item is always a slot within its pool's columns.
#pragma once

#include "bytecode/operations.hpp"
#include "bytecode/source_map.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace afterglow::vm::check {
struct Lineage;
}

namespace afterglow::vm::bytecode {

// What the verifier holds code to, so that whoever walks it may recurse.
inline constexpr std::uint32_t max_expression_depth = 500;
inline constexpr std::uint32_t max_block_depth = 500;
inline constexpr std::uint32_t max_nodes = 4'000'000; ///< Expressions and statements, in all.
inline constexpr std::uint32_t max_operands = 64;     ///< Of a call, a string or a message.
inline constexpr std::uint32_t max_pools = 1024;
inline constexpr std::uint32_t max_fields = 1024; ///< Of one pool, hidden ones included.
inline constexpr float min_rate = 1;
inline constexpr float max_rate = 1000;
inline constexpr float max_aspect = 10; ///< And its inverse is the least.

/// A number, or an item of one pool. An item may stand wherever a number is wanted, and is then
/// the number of its slot. Where an item is wanted, the type is exactly that one.
struct Type {
    std::uint32_t code = 0; ///< 1 + the pool's index, or 0.

    static constexpr Type item_of(std::uint32_t pool) { return {pool + 1}; }
    static constexpr Type of(std::optional<std::uint32_t> pool) { return {pool ? *pool + 1 : 0}; }
    constexpr bool is_item() const { return code != 0; }
    constexpr std::uint32_t pool() const { return code - 1; }
    bool operator==(const Type&) const = default;
};

/// For the host, an array or a pool is a constant that holds its index in the Layout, and the pool
/// of an item is in the operand's type.
struct Expression {
    Op op = Op::constant;
    Type type;
    std::uint32_t index = 0;
    float value = 0;
    Place place = 0;
    std::vector<Expression> operands;
    /// `dt` occurs in its source, even if that was folded away. Only for travel::mark_travel, and
    /// not stored.
    bool is_timed = false;

    bool is_constant() const { return op == Op::constant; }
    bool is_constant(float wanted) const { return is_constant() && value == wanted; }
};

/// Whether `test` holds for `expression` or for anything within it.
template <typename Test>
bool any_node(const Expression& expression, const Test& test) {
    return test(expression) ||
           std::ranges::any_of(
               expression.operands, [&](const auto& operand) { return any_node(operand, test); });
}

/// Calls `visit` for all within `expression`, and then for itself. It may replace what it is given.
template <typename AnyExpression, typename Visit>
void for_each_node(AnyExpression& expression, const Visit& visit) {
    for (auto& operand : expression.operands)
        for_each_node(operand, visit);
    visit(expression);
}

enum class StatementKind : std::uint8_t {
    /// operands[0] = operands[1], or with `op` (add to modulo) `op=`. The target is of
    /// OpKind::cell. The value is evaluated first, then the target's operands, then the target.
    store,
    /// Evaluates operands[0] for its effect.
    call,
    /// Runs blocks[i] for the first operands[i] that is true, or else the one further block if
    /// there is one.
    branch,
    /// Runs blocks[0] once. It is there to be left by a jump.
    block,
    /// `for (; operands[0]; blocks[1]) blocks[0]`. No jump leaves blocks[1].
    loop,
    /// `for (local = operands[0]; local OP operands[1]; local += operands[2]) blocks[0]`. `op` is
    /// less to greater_equal, and the step is a constant. The limit is evaluated for each turn.
    range_loop,
    /// Runs blocks[0] with `local` set to each item of pool `index` that is alive when its turn
    /// comes, among the slots in use when the loop began. The compiler guards against a `clear`
    /// of the pool meanwhile; where stored code does not, it need only be safe.
    pool_loop,
    /// Runs blocks[0] for each row of Host::iterators[index], given the operands. The row's items
    /// and details are in the locals from `local` on.
    host_loop,
    /// Leaves the loop or `block` that is `index` levels out; 0 is the innermost of those.
    jump_out,
    /// Goes on to the next turn of the loop that is `index` levels out, counted likewise.
    jump_next,
    /// Returns operands[0], or 0 if there is no operand.
    leave,
};

struct Statement;
using Block = std::vector<Statement>;

/// The locals of a loop are written only by that loop, and are read only inside it.
struct Statement {
    StatementKind kind = StatementKind::call;
    std::optional<Op> op;
    bool travels = false; ///< A store that leaves Field::trace alone. Any other writes both.
    /// A store of a field's own value that is meant to write both. Only for travel::mark_travel,
    /// and not stored.
    bool teleports = false;
    std::uint32_t index = 0;
    std::uint32_t local = 0;
    Place place = 0;
    std::vector<Expression> operands;
    std::vector<Block> blocks;
};

/// Calls `visit` for each statement in `block`, and in the blocks within it.
template <typename AnyBlock, typename Visit>
void for_each_statement(AnyBlock& block, const Visit& visit) {
    for (auto& statement : block) {
        visit(statement);
        for (auto& inner : statement.blocks)
            for_each_statement(inner, visit);
    }
}

/// Whether `test` holds for `statement` or for any within it.
template <typename Test>
bool any_statement(const Statement& statement, const Test& test) {
    return test(statement) ||
           std::ranges::any_of(
               statement.blocks,
               [&](const Block& block) {
                   return std::ranges::any_of(
                       block, [&](const Statement& inner) { return any_statement(inner, test); });
               });
}

struct Local {
    std::string name; ///< Empty for the compiler's own, and in stored code.
    Type type;
};

/// Its locals start at 0, but for the parameters, and its end returns 0.
struct Function {
    std::string name; ///< For call stacks: "fire", "start", "scene title". May be empty.
    std::uint32_t parameters = 0; ///< The first locals.
    std::vector<Local> locals;
    Type result;
    Block body;
    Place place = 0;
};

/// `number` and `string` both show whichever the value is. They differ on 0, which is also "".
enum class Insertion : std::uint8_t { none, number, character, string };

/// Text, then a value.
struct Piece {
    std::string text;
    Insertion insertion = Insertion::none;
    std::uint8_t width = 0;
    bool zeros = false; ///< Pads with zeros in place of spaces.
    std::optional<std::uint8_t> decimals;

    auto operator<=>(const Piece&) const = default; // NOLINT(modernize-use-nullptr)
};

struct Text {
    std::vector<Piece> pieces;
    std::uint32_t values = 0; ///< The pieces that have an insertion.
};

/// Functions with no parameters.
struct Entry {
    std::optional<std::uint32_t> start;
    std::optional<std::uint32_t> tick;
};

/// A tick runs: if due, `top.start` and the scene's `start`; then `top.tick` and the scene's
/// `tick`.
struct Code {
    std::vector<Function> functions;
    Entry top;
    std::vector<Entry> scenes; ///< One for each of Layout::scenes, of which there may be none.
    /// The literals. One with no values is the string of its number, and the first is empty.
    std::vector<Text> strings;
    std::vector<Text> messages; ///< For `print` and `fail`. The first is "assertion failed".
    SourceMap sources;
    std::shared_ptr<const check::Lineage> lineage; ///< For the next version. Not stored.
};

} // namespace afterglow::vm::bytecode
