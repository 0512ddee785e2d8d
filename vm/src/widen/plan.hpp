// Decides whether and how each loop can run wide.
#pragma once

#include "ir/flow.hpp"
#include "ir/module.hpp"

#include <map>
#include <optional>
#include <set>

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
    BlockId block = none; ///< If only this one need be scalar.
};
using Obstacles = std::unordered_map<BlockId, Obstacle>;

/// A phi of the header: something that one turn hands to the next.
struct Carried {
    enum class Kind : std::uint8_t {
        counter,
        tally,      ///< A sum of whole constants, which is exact in any order.
        sum,        ///< Added up in order.
        recurrence, ///< Computed from itself alone.
        steady,     ///< Seldom changes, and the group is abandoned if it does.
    };
    Kind kind = Kind::steady;
    Value phi = none;
    std::vector<Value> chain; ///< The partial sums, or what a recurrence computes, in order.
    std::int32_t growth = 0;  ///< For a tally: the most that a turn adds or takes away.
    std::int32_t step = 0;    ///< For a counter.
    Value mirror = none;      ///< A store that keeps a cell equal to it.
};

struct WideBlock {
    double share = 0;      ///< Of the paths through the loop.
    double likelihood = 0; ///< Like `share`, but that rare branches get none.
    BlockId twin = none;   ///< An earlier block that exactly the same lanes come to.
    BlockId rival =
        none; ///< A block that gets just those lanes of its dominator that this does not.
    /// If the blocks from here to that one are worth jumping over when no lane comes here.
    BlockId skips_to = none;

    /// Every turn comes here, but for those that take a rare branch.
    bool is_usual() const { return likelihood == 1; }
};

/// A loop inside the wide one, which the eight lanes go round together.
struct InnerLoop {
    ir::Loop loop;
    bool diverges = false;      ///< Some lanes may leave it before the others.
    std::vector<BlockId> exits; ///< The blocks whose masks say which lanes have left it, and how.
};

struct Plan {
    const ir::Module& module;
    const ir::Function& function;
    const ir::Flow& flow;
    ir::Loop loop;

    std::optional<Obstacle> obstacle; ///< If there is one, the rest means nothing.
    std::optional<Obstacle> detour;   ///< The first thing for which a group is abandoned.
    double gain = 0;                  ///< About how many times as fast as scalar code it is.
    Value counter = none;
    Value limit = none;
    std::int32_t step = 1;
    bool inclusive = false;

    std::vector<BlockId> order; ///< The blocks that run wide.
    std::unordered_map<BlockId, WideBlock> blocks;
    std::map<BlockId, InnerLoop> inner_loops; ///< By their headers.
    std::unordered_map<Value, Shape> shapes;
    /// What is linear only so long as no wrap or limit falls within the group.
    std::set<Value> assumed;
    std::vector<Carried> carried;
    /// Stores, each with another access that must be found apart from it as the loop runs.
    std::vector<std::pair<Value, Value>> hazards;
    /// Regions in which each lane keeps to a column of its own, and writes as it goes.
    std::set<std::uint32_t> columns;
    std::vector<Value> draws; ///< Of random numbers. Each lane makes all of them or none.
    /// The touched bytes in which the whole run of a pool's slots is marked, and no group its own.
    std::set<std::uint32_t> marked;
    /// If no lane enters this block, the group has nothing left to do.
    BlockId gate = none;

    /// 1 or -1. The counter always rises with the lanes, so this is also the order of the turns.
    std::int32_t direction() const { return step > 0 ? 1 : -1; }
    /// Where it is computed.
    Shape shape(Value value) const;
    /// As seen from `block`, which may be after an inner loop that lanes left on different turns.
    Shape shape(Value value, BlockId block) const;
    /// Of a load, store or touch.
    Value index_of(Value access) const { return past_phis(function[access].operands[0]); }
    Shape index_shape(Value access) const;
    /// Whether `value` is computed in an inner loop that diverges, and `block` is outside it.
    bool escapes(Value value, BlockId block) const;
    bool is_wide(BlockId block) const { return blocks.contains(block); }
    bool is_in_inner_loop(BlockId block) const;
    /// Whether each turn that runs wide comes to `block` once.
    bool is_in_every_turn(BlockId block) const;
    /// What `value` is, past the phis that only one wide block leads to.
    Value past_phis(Value value) const;
    /// Whether `store` only keeps a cell equal to something carried.
    bool is_mirror(Value store) const;

    /// Calls `visit(value)` for each instruction that runs wide, in order.
    template <typename Visit>
    void for_each_value(Visit visit) const {
        for (const BlockId block : order)
            for (const Value value : function.blocks[block].code)
                visit(value);
    }

    /// Calls `visit(input, predecessor)` for each input of `phi` that comes from a wide block.
    template <typename Visit>
    void for_each_input(Value phi, Visit visit) const {
        const BlockId block = function[phi].block;
        for (std::size_t index = 0; index < function[phi].operands.size(); ++index)
            if (const BlockId from = function.blocks[block].predecessors[index]; is_wide(from))
                visit(function[phi].operands[index], from);
    }
};

/// One for each of `flow.loops()`.
std::vector<Plan> plan_loops(const ir::Module& module, const ir::Function& function,
                             const ir::Flow& flow);

/// The plan for the groups in which no index wraps round or meets a limit.
Plan straightened(const Plan& plan);

// The parts of plan_loops. Each returns what stands in the way, if anything does.

/// Finds the counter and the limit.
std::optional<Obstacle> find_range(Plan& plan);
/// Adds to `obstacles` the blocks that only lead to others, and finds the paths through the rest.
std::optional<Obstacle> find_paths(Plan& plan, Obstacles& obstacles);

std::optional<Obstacle> classify_carried(Plan& plan);
/// Fills in the chain, if `recurrence.phi` is one.
bool find_recurrence(const Plan& plan, Carried& recurrence);
/// Values in `indexes` are assumed to be linear where they may be.
void find_shapes(Plan& plan, const std::set<Value>& indexes = {});
std::optional<Obstacle> find_hazards(Plan& plan);
/// `plans` has those of the loops inside this one.
std::optional<Obstacle> weigh_gain(Plan& plan, std::span<const Plan> plans);
void find_shortcuts(Plan& plan);

/// About how many machine instructions `value` takes for a whole group.
double wide_cost(const Plan& plan, Value value);
/// Whether all lanes that come to the branch that ends `block` go the same way.
bool branches_alike(const Plan& plan, BlockId block);
/// The operand of `sum`, an addition or subtraction in a chain, that is not the partial sum.
Value term_of(const Plan& plan, Value sum);

} // namespace afterglow::vm::widen
