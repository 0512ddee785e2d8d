// Decides whether and how one loop can run wide.
#pragma once

#include "ir/flow.hpp"
#include "ir/module.hpp"

#include <optional>

namespace afterglow::vm::widen {

using ir::BlockId;
using ir::none;
using ir::Opcode;
using ir::Type;
using ir::Value;

/// How a value differs between the lanes.
enum class Shape : std::uint8_t {
    uniform,
    linear,      ///< Each lane is one more than the one before.
    near_linear, ///< Probably so, which is tested as the loop runs.
    varying,
    partial_sum, ///< Only ever added to, so that no lane needs its value.
};

/// Why a block, or the whole loop, is left to scalar code.
struct Obstacle {
    enum class Kind : std::uint8_t {
        uncounted,
        too_short,
        too_large,
        inner_loop,
        leaves,
        effect,    ///< Of the instruction `culprit`.
        scatter,   ///< The store `culprit` goes to cells that are not in a row.
        dependent, ///< The store `culprit` is to cells that other turns use.
        carried,   ///< The phi `culprit`.
    };
    Kind kind = Kind::uncounted;
    Value culprit = none;
};

/// A phi of the header: something that one turn hands to the next.
struct Carried {
    enum class Kind : std::uint8_t {
        counter,
        tally,  ///< A sum of whole constants, which is exact in any order.
        sum,    ///< Added up in order.
        steady, ///< Seldom changes, and the group is abandoned if it does.
    };
    Kind kind = Kind::steady;
    Value phi = none;
    std::vector<Value> chain; ///< For a sum or tally: its partial sums, in order.
    std::int32_t growth = 0;  ///< For a tally: the most that a turn adds or takes away.
    Value mirror = none;      ///< A store that keeps a cell equal to it.
};

struct WideBlock {
    double share =
        0; ///< Of the paths through the loop. Equal to its dominator's if it must follow it.
    bool usual = true; ///< Every turn comes here, but for those that take a rare branch.
};

struct Plan {
    std::optional<Obstacle> obstacle; ///< If there is one, the rest means nothing.
    std::optional<Obstacle> detour;   ///< The first thing for which a group is abandoned.
    ir::Loop loop;
    Value counter = none;
    Value limit = none;
    std::int32_t direction = 1;
    bool inclusive = false;

    std::vector<BlockId> order; ///< The blocks that run wide.
    std::unordered_map<BlockId, WideBlock> blocks;
    std::unordered_map<Value, Shape> shapes;
    std::vector<Carried> carried;
    /// Stores, each with another access that must be found apart from it as the loop runs.
    std::vector<std::pair<Value, Value>> hazards;
    /// If no lane enters this block, the group has nothing left to do.
    BlockId gate = none;

    Shape shape(Value value) const {
        const auto found = shapes.find(value);
        return found == shapes.end() ? Shape::uniform : found->second;
    }
    bool is_wide(BlockId block) const { return blocks.contains(block); }
    /// Whether `store` only keeps a cell equal to something carried.
    bool is_mirror(const ir::Function& function, Value store) const;
};

Plan plan_loop(const ir::Function& function, const ir::Flow& flow, const ir::Loop& loop);

// The parts of plan_loop. Each returns what stands in the way, if anything does.

/// Finds the counter and the limit.
std::optional<Obstacle> find_range(const ir::Function& function, const ir::Flow& flow, Plan& plan);
std::optional<Obstacle> classify_carried(const ir::Function& function, Plan& plan);
void find_shapes(const ir::Function& function, Plan& plan);
std::optional<Obstacle> find_hazards(const ir::Function& function, Plan& plan);

/// The operand of `sum`, an addition or subtraction in a chain, that is not the partial sum.
Value term_of(const ir::Function& function, const Plan& plan, Value sum);

/// Calls `visit(input, predecessor)` for each input of `phi` that comes from a wide block.
template <typename Visit>
void for_each_wide_input(const ir::Function& function, const Plan& plan, Value phi, Visit visit) {
    const BlockId block = function[phi].block;
    for (std::size_t index = 0; index < function[phi].operands.size(); ++index) {
        if (const BlockId from = function.blocks[block].predecessors[index]; plan.is_wide(from)) {
            visit(function[phi].operands[index], from);
        }
    }
}

} // namespace afterglow::vm::widen
