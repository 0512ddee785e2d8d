// A function of the IR: basic blocks of instructions in SSA form.
#pragma once

#include "bytecode/source_map.hpp"
#include "ir/opcodes.hpp"

#include <bit>
#include <bitset>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace afterglow::vm::ir {

using Value = std::uint32_t; ///< An instruction, and its result.
using BlockId = std::uint32_t;
inline constexpr std::uint32_t none = 0xffffffff;

inline constexpr std::int32_t lanes = 8;
/// Every whole number up to this size is a float.
inline constexpr std::int32_t max_whole = 1 << 24;

enum class Type : std::uint8_t {
    nothing,
    number,
    integer,
    wide_number,
    wide_integer,
    long_integer, ///< It has 64 bits. Only the expansion of `random` makes one.
};

constexpr bool is_wide(Type type) {
    return type == Type::wide_number || type == Type::wide_integer;
}
constexpr bool is_integer(Type type) {
    return type == Type::integer || type == Type::wide_integer || type == Type::long_integer;
}
constexpr bool is_scalar_integer(Type type) {
    return is_integer(type) && !is_wide(type);
}
/// How many cells of 32 bits a value takes.
constexpr std::uint32_t cells_in(Type type) {
    return is_wide(type) ? lanes : type == Type::long_integer ? 2 : 1;
}
constexpr Type widened(Type type) {
    return is_integer(type) ? Type::wide_integer : Type::wide_number;
}
constexpr Type narrowed(Type type) {
    return is_integer(type) ? Type::integer : Type::number;
}

struct Instruction {
    Opcode opcode = Opcode::constant;
    Type type = Type::nothing;
    Condition condition = Condition::equal;
    /// How many of the operands, at the end, are witnesses: values that the instruction does not
    /// compute with, but that its fault's message shows. See Site.
    std::uint8_t witnesses = 0;
    std::uint32_t immediate = 0;
    /// Its place in Module::sites if it may fault, and otherwise `none`.
    std::uint32_t site = none;
    /// For a store to a cell that `promote_cells` keeps in a local, that local.
    std::uint32_t promoted_to = none;
    BlockId block = none;
    /// For a wide load or store, whether its index may be as low as -7. No other index is negative.
    bool may_start_before_region = false;
    std::vector<Value> operands;

    std::span<const Value> inputs() const { return {operands.data(), operands.size() - witnesses}; }
    std::span<const Value> witnessed() const { return std::span(operands).last(witnesses); }
    bool is_constant() const { return opcode == Opcode::constant; }
    float number() const { return std::bit_cast<float>(immediate); }
    std::int32_t integer() const { return static_cast<std::int32_t>(immediate); }
    /// The value of a constant of either type.
    double value() const { return is_integer(type) ? static_cast<double>(integer()) : number(); }
};

/// The regions of the pool that a loop goes over.
struct PoolLoop {
    std::uint32_t statuses = 0;
    std::uint32_t end = 0;
    std::uint32_t count = 0;
};

/// A successor of a branch has no other predecessor. A loop is entered by one jump, which is its
/// header's first predecessor, and repeated by one, which is the second.
struct Block {
    std::vector<Value> code; ///< Phis first; a jump, branch or leave last.
    std::vector<BlockId> predecessors;
    std::vector<BlockId> successors;
    bool begun = false;           ///< It has been given its place in the order.
    bool repeats = false;         ///< It was begun as the header of a loop.
    bool rare = false;            ///< Hardly ever taken, of the two successors of its branch.
    std::int32_t work = 0;        ///< See Builder::work.
    Place loop_place = 0;         ///< For the header of a loop that `explain_loops` speaks of.
    std::optional<PoolLoop> pool; ///< For the header of a loop over one.
};

/// A set of regions, in which region n has bit n % 256. Regions that share a bit count as one,
/// which can only make a pass more careful.
using RegionSet = std::bitset<256>;

/// What get_local and set_local name.
struct Local {
    Type type = Type::number;
    std::string_view name;
};

struct Function {
    std::vector<Instruction> values;
    std::vector<Block> blocks;
    /// The reachable blocks. Each comes after its predecessors, but for the jump that repeats a
    /// loop, and a loop's blocks stand together.
    std::vector<BlockId> order;
    std::vector<Local> locals;
    std::vector<Type> parameters;
    Type result = Type::number;
    std::uint32_t source = 0;       ///< Its bytecode::Function.
    std::uint32_t component = none; ///< Shared by functions that can call one another.
    RegionSet writes;               ///< What it, or anything that it calls, may write.
    std::unordered_map<std::uint64_t, Value> constants;

    Instruction& operator[](Value value) { return values[value]; }
    const Instruction& operator[](Value value) const { return values[value]; }

    /// Adding an instruction or a block leaves references to the others dangling.
    Value add(Instruction instruction);
    Value append(BlockId block, Instruction instruction);
    /// Adds it just before the jump or branch that ends `block`.
    Value insert_last(BlockId block, Instruction instruction);
    Value constant(Type type, std::uint32_t bits);
    Value number(float value) {
        return constant(Type::number, std::bit_cast<std::uint32_t>(value));
    }
    Value integer(std::int32_t value) {
        return constant(Type::integer, static_cast<std::uint32_t>(value));
    }
    BlockId add_block();
    std::uint32_t add_local(Type type, std::string_view name = {});

    void link(BlockId from, BlockId to);
    void end_with_jump(BlockId from, BlockId to);
    /// Makes the edges that leave `from` leave `to` instead.
    void move_successors(BlockId from, BlockId to);
    /// Also drops that edge's operand from the phis of `to`.
    void unlink(BlockId from, BlockId to);
    std::size_t predecessor_index(BlockId from, BlockId to) const;
    std::span<const Value> phis(BlockId block) const;
    Instruction& terminator(BlockId block) { return values[blocks[block].code.back()]; }
    const Instruction& terminator(BlockId block) const { return values[blocks[block].code.back()]; }

    /// Makes `value` a copy of `replacement`.
    void replace(Value value, Value replacement);
    /// What `value` is a copy of, or itself.
    Value resolve(Value value) const;
    void resolve_operands(Value value);
};

} // namespace afterglow::vm::ir
