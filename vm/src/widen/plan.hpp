// Decides whether and how each loop can run wide.
#pragma once

#include "ir/flow.hpp"
#include "ir/module.hpp"

#include <map>
#include <optional>
#include <set>

namespace afterglow::vm::widen {

using ir::BlockId;
using ir::Condition;
using ir::none;
using ir::Opcode;
using ir::Type;
using ir::Value;

/// How a value differs between the lanes.
enum class Shape : std::uint8_t {
    uniform,
    linear,      ///< Each lane is one more than the one before.
    near_linear, ///< It is linear in most groups, as `(x + 1) % width` is.
    varying,
    partial_sum, ///< It is part of a reduction, and no lane needs its value.
};

/// Why a block, or the whole loop, is left to scalar code.
struct Obstacle {
    enum class Kind : std::uint8_t {
        uncounted,
        too_short,
        too_large,
        inner_loop,
        leaves,
        effect,    ///< The instruction `culprit` has one that cannot be wide.
        scatter,   ///< The store `culprit` goes to cells that are not in a row.
        dependent, ///< The store `culprit` is to cells that other turns use.
        carried,   ///< The phi `culprit` needs the turn before.
    };
    Kind kind = Kind::uncounted;
    Value culprit = none;
    BlockId block = none; ///< The block that must be scalar, if the rest need not be.
};
using Obstacles = std::unordered_map<BlockId, Obstacle>;

/// A phi of the loop's header: something that one turn hands to the next.
struct Carried {
    enum class Kind : std::uint8_t {
        /// Every turn adds the same whole constant.
        counter,
        /// Some turns add whole constants, as in `hits += 1`. That is exact in any order.
        reduction,
        /// It is computed from itself alone, as in `angle += 0.1`. A group first works out its
        /// eight values one by one, and the rest of each turn is then independent.
        recurrence,
        /// It seldom changes, like the least distance so far. A group bails out if it does.
        guarded,
    };
    Kind kind = Kind::guarded;
    Value phi = none;
    std::vector<Value> chain; ///< The partial sums, or what a recurrence computes, in order.
    std::int32_t growth = 0;  ///< The most that one turn adds to a reduction or takes from it.
    std::int32_t step = 0;    ///< What each turn adds to a counter.
    Value write_back = none;  ///< If the phi is a promoted cell, a store to that cell.
};

/// A loop that goes on while `counter < limit`, or one of its like.
struct Counting {
    Value counter = none;
    Value limit = none;
    std::int32_t step = 1;
    bool inclusive = false;
    std::optional<double> turns; ///< How many it has, if both of its ends are constants.

    /// It is -1 for a loop that counts down. The first turn of a group then has the last lane, so
    /// that the counter still rises from lane to lane, and its cells can be loaded as one row.
    std::int32_t direction() const { return step > 0 ? 1 : -1; }
};

struct WideBlock {
    /// The share of the turns that would come here if every branch split them evenly. A block
    /// with the same share as its dominator is therefore reached by exactly the same turns.
    double share = 0;
    /// Likewise, but no turn takes a rare branch.
    double likelihood = 0;
    /// An earlier block whose mask is the same as this one's.
    BlockId equivalent = none;
    /// The last of the blocks from here on that are worth jumping over when no lane comes here.
    BlockId bypassed_to = none;

    /// Whether every turn comes here, but for those that take a rare branch.
    bool is_usual() const { return likelihood == 1; }
};

/// A loop inside the wide one. All lanes go round it together, and leave it together by its header.
struct InnerLoop {
    ir::Loop loop;
    /// How many turns it has, if they are few enough to reserve their budget in advance.
    std::optional<std::int32_t> turns;
};

struct PhiInput {
    Value value = none;
    BlockId from = none;
};

struct Plan {
    const ir::Module& module;
    const ir::Function& function;
    const ir::Flow& flow;
    ir::Loop loop;

    std::optional<Obstacle> obstacle;  ///< If there is one, the rest means nothing.
    std::optional<Obstacle> side_exit; ///< The first scalar block for which a group bails out.
    double gain = 0;                   ///< About how many times as fast as scalar code it is.
    Counting range;

    std::vector<BlockId> order; ///< The blocks that run wide.
    std::vector<Value> values;  ///< Their instructions, in order.
    std::unordered_map<BlockId, WideBlock> blocks;
    std::map<BlockId, InnerLoop> inner_loops; ///< By their headers.
    std::unordered_map<Value, Shape> shapes;
    /// Remainders that count as linear. A group bails out if one of them wraps round within it.
    std::set<Value> unwrapped;
    std::vector<Carried> carried;
    /// Regions in which each lane keeps to a column of its own, and stores without waiting.
    std::set<std::uint32_t> columns;
    /// Pools whose items nearly every turn touches. The run touches all its slots at once.
    std::set<std::uint32_t> touched_throughout;

    Shape shape(Value value) const;
    /// The index of a load, store or touch.
    Value index_of(Value access) const { return past_phis(function[access].operands[0]); }
    Shape index_shape(Value access) const { return shape(index_of(access)); }
    bool is_wide(BlockId block) const { return blocks.contains(block); }
    bool is_in_inner_loop(BlockId block) const;
    /// The inner loop that a wide block is in, or null.
    const InnerLoop* inner_loop_of(BlockId block) const;
    /// Whether each turn that runs wide comes to `block` once.
    bool is_in_every_turn(BlockId block) const;
    /// Whether all lanes that come to the branch that ends `block` go the same way.
    bool branches_uniformly(BlockId block) const;
    bool carries(Carried::Kind kind) const;
    /// Whether the turns that do not fill a last group are left to scalar code.
    bool needs_whole_groups() const { return range.step < 0 || carries(Carried::Kind::recurrence); }
    /// What `value` is, past the phis that only one wide block leads to.
    Value past_phis(Value value) const;
    /// Whether `store` only keeps a promoted cell equal to something carried. It is then made once,
    /// after the last group.
    bool is_write_back(Value store) const;
    /// The inputs of `phi` that come from wide blocks.
    std::vector<PhiInput> inputs_of(Value phi) const;
    /// The instructions with this opcode that run wide, in order.
    std::vector<Value> all(Opcode opcode) const;
};

/// One for each of `flow.loops()`.
std::vector<Plan> plan_loops(const ir::Module& module, const ir::Function& function,
                             const ir::Flow& flow);

/// The plan for the groups in which no index wraps round.
Plan without_wraps(const Plan& plan);

// The steps of plan_loops, in order. Each returns what stands in the way, if anything does.

std::optional<Counting> find_counting(const Plan& plan, const ir::Loop& loop);
/// Adds to `obstacles` the blocks that only lead to others, and finds the paths through the rest.
std::optional<Obstacle> find_paths(Plan& plan, Obstacles& obstacles);
std::optional<Obstacle> classify_carried(Plan& plan);
/// The remainders among `indexes` are taken not to wrap round.
void find_shapes(Plan& plan, const std::set<Value>& indexes = {});
std::optional<Obstacle> find_dependences(Plan& plan);
/// `plans` has those of the loops inside this one.
std::optional<Obstacle> weigh_gain(Plan& plan, std::span<const Plan> plans);
void choose_bypasses(Plan& plan);

} // namespace afterglow::vm::widen
