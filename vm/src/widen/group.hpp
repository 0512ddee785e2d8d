// One group of eight turns while it is emitted: what each value of the scalar loop has become, and
// which lanes are running.
#pragma once

#include "widen/masks.hpp"
#include "widen/plan.hpp"

namespace afterglow::vm::widen {

/// A value for each of some phis of the scalar loop's header.
using CarriedValues = std::map<Value, Value>;

/// How things stand as a group begins.
struct GroupStart {
    /// That of a counter or a reduction is an integer, and is the one for the first lane.
    CarriedValues carried;
    Value end = none;       ///< The counter's end, if some lanes may be past it.
    Value reserved = none;  ///< The part of the budget that is set aside for the whole run.
    bool all_alive = false; ///< The loop is over a pool, and none of these slots is a hole.
};

/// A region, and an index in the scalar loop.
using Cells = std::pair<std::uint32_t, Value>;

/// What the group will store to some Cells when it commits.
struct PendingStore {
    Value mask = none;
    Value value = none;
    Value start = none; ///< The first index of a row, or else a wide index to scatter to.

    bool operator==(const PendingStore&) const = default;
};

/// What has been emitted on every way to the current block.
struct Known {
    std::unordered_map<Value, Value> firsts; ///< See Group::first.
    std::unordered_map<Value, Value> lanes;  ///< See Group::lanes.
    std::unordered_map<BlockId, Value> masks;
    std::unordered_map<Value, LaneTest> tests;       ///< Those of the selects in reductions.
    std::unordered_map<Value, std::uint32_t> proven; ///< Indexes whose lanes are all below this.
    std::set<Value> occupied;                        ///< Masks that have an active lane.
    std::map<Cells, Value> loaded;
    std::map<Cells, PendingStore> stores;
};

struct Group {
    /// The first lane of a value that is uniform or linear.
    Value first(Value value) const;
    /// All eight lanes of a value.
    Value lanes(Value value);
    Value broadcast(Value scalar);
    /// The lanes `from`, `from + stride`, and so on.
    Value row_from(Value from, std::int32_t stride = 1);
    /// The lanes in which the condition of a branch, select or check holds.
    LaneTest test(const ir::Instruction& instruction);
    /// Emits the branch that ends `from`, which all lanes take alike. Goes on if that leads `to`,
    /// and otherwise to `otherwise`.
    void follow_branch(BlockId from, BlockId to, ir::Label& otherwise);
    /// Bails out unless the condition holds.
    void require(Condition condition, Value a, Value b);
    void bail_out_if_any(Value lanes_that_fail);

    const Plan& plan;
    ir::Function& function;
    ir::Builder& builder;
    const GroupStart& start;
    ir::Label& bail_out;
    Masks masks{function, builder};
    Value lane_numbers = function.add({.opcode = Opcode::lane_numbers, .type = Type::wide_integer});

    Value running = masks.all(); ///< The mask of the lanes that are not past the loop's end.
    BlockId block = none;        ///< The block of the scalar loop that is being emitted.
    Value mask = none;           ///< The lanes that have come to it.
    Known known;
};

/// Emits a whole group, and returns the new values of the reductions and recurrences. The code goes
/// to `bail_out`, having changed nothing, if the group needs the scalar loop.
CarriedValues emit_body(const Plan& plan, ir::Builder& builder, const GroupStart& start,
                        ir::Label& bail_out);

} // namespace afterglow::vm::widen
