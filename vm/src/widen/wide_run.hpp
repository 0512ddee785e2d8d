// Emits the groups of a wide loop, from where it stands until its end or until one is abandoned.
#pragma once

#include "widen/group.hpp"

namespace afterglow::vm::widen {

/// A local for each of some phis of the scalar loop's header.
using Locals = std::unordered_map<Value, std::uint32_t>;

class WideRun {
public:
    /// `carried` holds what the loop hands on, before the run and after it.
    WideRun(const Plan& plan, ir::Function& function, ir::Builder& builder, Locals carried);

    /// Returns the turns that were done. Goes to `scalar` if it cannot begin.
    Value emit(ir::Label& scalar);

private:
    // turns.cpp
    /// Those for which the loop goes on, the budget lasts, and the counters and tallies are exact.
    Value count_turns(ir::Label& scalar);
    /// Fewer than these are quicker one by one.
    std::int32_t least_turns() const;
    /// The turns for which a counter stays exact.
    Value room_for(const Carried& counter);
    /// `value` as an integer of at most `size`. Anything else, and -0, goes to `otherwise`.
    Value exact_integer(Value value, std::int32_t size, ir::Label& otherwise);
    /// How far `to` is ahead of `from`, as the loop goes.
    Value distance(Value from, Value to);
    Value in_steps(Value length, std::int32_t step);
    Value ahead_of(Value from, Value turns, std::int32_t step);
    /// What a turn spends that comes once to each of `blocks`.
    std::int32_t spending(std::span<const BlockId> blocks) const;
    Value load(std::uint32_t region);

    // wide_run.cpp
    void emit_groups(Value turns);
    /// Whether the loop is over a pool, and removes no item but its own.
    bool can_take_all_as_alive() const;
    /// Groups for as long as the counter is before `end`.
    void emit_run(const Plan& plan, const GroupStart& start, Value end, ir::Label& abandoned);
    void emit_group(const Plan& plan, GroupStart start, ir::Label& abandoned);
    void require_before(Value end, ir::Label& otherwise);
    std::uint32_t running_local(const Carried& carried);
    /// Brings the budget, the counters and the cells that mirror what is carried up to date.
    void settle(Value done);
    void mark_slots(Value done);
    Value as_type(Value value, Type type);
    Value integer(std::int32_t value) { return function_.integer(value); }

    const Plan& plan_;
    ir::Function& function_;
    ir::Builder& builder_;
    Locals locals_;
    std::unordered_map<Value, Value> origins_; ///< Of each counter and tally, as an integer.
    Locals cursors_;                           ///< In which those then count.
};

} // namespace afterglow::vm::widen
