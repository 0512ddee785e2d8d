#include "widen/wide_run.hpp"

#include "afterglow/core/state.hpp"
#include "widen/group.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

/// Whether a group does so little that its masks are much of the work.
bool is_light(const Plan& plan) {
    constexpr std::size_t max_instructions = 160;
    return plan.values.size() <= max_instructions && plan.all(Opcode::maths).empty();
}

/// Whether a turn may remove any item of the loop's pool but its own.
bool removes_others(const Plan& plan, const ir::PoolLoop& pool) {
    return std::ranges::any_of(
        plan.all(Opcode::store),
        [&](Value value) {
            const ir::Instruction& store = plan.function[value];
            return store.immediate == pool.statuses && store.operands[0] != plan.range.counter;
        });
}

/// The most that one turn spends in `blocks`. An inner loop of unknown length counts once.
std::int32_t spending(const Plan& plan, std::span<const BlockId> blocks) {
    std::int64_t total = 0;
    for (const BlockId block : blocks) {
        const InnerLoop* inner = plan.inner_loop_of(block);
        const std::int64_t visits = inner != nullptr ? inner->turns.value_or(0) + 1 : 1;
        for (const Value value : plan.function.blocks[block].code)
            if (plan.function[value].opcode == Opcode::spend)
                total += visits * plan.function[value].integer();
    }
    return static_cast<std::int32_t>(std::min<std::int64_t>(total, INT32_MAX));
}

class WideRun {
public:
    WideRun(const Plan& plan, ir::Builder& builder, const Locals& locals)
        : plan_(plan), range_(plan.range), pool_(plan.function.blocks[plan.loop.header].pool),
          function_(builder.function()), builder_(builder), locals_(locals) {}

    Value emit(ir::Label& scalar) {
        const Value turns = limit_turns(turns_left(scalar), scalar);
        for (const auto& [phi, origin] : origins_)
            cursors_[phi] = builder_.add_local(origin);
        emit_groups(turns);
        const Value travelled =
            distance(origins_[range_.counter], builder_.get(cursors_[range_.counter]));
        const Value done = builder_.emit(
            Opcode::min, builder_.by_constant(Opcode::divide, travelled, std::abs(range_.step)),
            turns);
        if (!plan_.touched_throughout.empty())
            touch_slots(done);
        settle(done);
        return done;
    }

private:
    Value load(std::uint32_t region) {
        return builder_.emit(Opcode::load, Type::integer, {builder_.integer(0)}, region);
    }

    Value ahead_of(Value from, Value turns, std::int32_t step) {
        return builder_.emit(Opcode::add, from,
                             builder_.by_constant(Opcode::multiply, turns, step));
    }

    /// How far the counter must go from `from` to reach `to`.
    Value distance(Value from, Value to) {
        return range_.step > 0 ? builder_.emit(Opcode::subtract, to, from)
                               : builder_.emit(Opcode::subtract, from, to);
    }

    /// `value` as an integer of at most `size`. Anything else, and -0, goes to `otherwise`.
    Value exact_integer(Value value, std::int32_t size, ir::Label& otherwise) {
        if (function_[value].type == Type::integer)
            return value;
        const Value whole = builder_.emit(Opcode::to_integer, Type::integer, {value});
        const Value back = builder_.emit(Opcode::to_number, Type::number, {whole});
        const Value bits = builder_.emit(Opcode::to_bits, Type::integer, {value});
        builder_.expect(Condition::equal, builder_.emit(Opcode::to_bits, Type::integer, {back}),
                        bits, otherwise);
        builder_.expect(Condition::below_equal, builder_.by_constant(Opcode::add, whole, size),
                        builder_.integer(2 * size), otherwise);
        return whole;
    }

    /// The turns that the loop still has, or fewer. Too few to gain by go to `scalar`.
    Value turns_left(ir::Label& scalar) {
        const std::int32_t step = std::abs(range_.step);
        Value length = distance(builder_.get(locals_.at(range_.counter)), range_.limit);
        if (function_[length].type == Type::number) {
            // The difference may have been rounded up, though by less than a half.
            length = builder_.emit(Opcode::max, length, function_.number(0));
            length = builder_.emit(Opcode::min, length,
                                   function_.number(static_cast<float>(ir::max_whole) / 4));
            length = builder_.emit(Opcode::to_integer, Type::integer, {length});
        } else if (range_.inclusive) {
            length = builder_.by_constant(Opcode::add, length, 1);
        }
        const std::int32_t least_turns = plan_.needs_whole_groups()  ? ir::lanes
                                         : plan_.inner_loops.empty() ? 3
                                                                     : ir::lanes / 2;
        builder_.expect(Condition::less, builder_.integer((least_turns - 1) * step), length,
                        scalar);
        return builder_.by_constant(Opcode::divide,
                                    builder_.by_constant(Opcode::add, length, step - 1), step);
    }

    /// As many of `all_turns` as the budget lasts for, and as the counters and reductions stay
    /// exact for. Those are computed as integers, which is only right while floats would be whole.
    Value limit_turns(Value all_turns, ir::Label& scalar) {
        Value turns = all_turns;
        for (const Carried& carried : plan_.carried) {
            const Value start = builder_.get(locals_.at(carried.phi));
            if (carried.kind == Carried::Kind::counter) {
                const Value origin = origins_[carried.phi] =
                    exact_integer(start, ir::max_whole, scalar);
                const Value room = builder_.emit(carried.step > 0 ? Opcode::subtract : Opcode::add,
                                                 builder_.integer(ir::max_whole), origin);
                turns = builder_.emit(
                    Opcode::min, turns,
                    builder_.by_constant(Opcode::divide, room, std::abs(carried.step)));
            } else if (carried.kind == Carried::Kind::reduction) {
                origins_[carried.phi] = exact_integer(start, ir::max_whole / 2, scalar);
                turns = builder_.by_constant(Opcode::min, turns,
                                             ir::max_whole / 2 / std::max(carried.growth, 1));
            }
        }
        const auto cost = static_cast<std::uint32_t>(std::max(spending(plan_, plan_.order), 1));
        const Value budget = builder_.emit(Opcode::budget, Type::integer, {});
        turns =
            builder_.emit(Opcode::min, turns,
                          builder_.by_constant(Opcode::shift_right, budget, std::bit_width(cost)));

        const Value whole_groups = builder_.by_constant(Opcode::bit_and, turns, -ir::lanes);
        if (plan_.needs_whole_groups())
            return whole_groups;
        if (!pool_)
            return turns;
        // A pool's groups have no mask for the end, so the last may be partial only if the slots
        // past it are empty.
        turns = builder_.select(Condition::equal, turns, all_turns, turns, whole_groups);
        return builder_.select(Condition::equal, load(pool_->end), range_.limit, turns,
                               whole_groups);
    }

    // Most groups are plain: every lane runs, every item is alive and no index wraps round. Those
    // get a loop of their own, where that is worth the time to compile it.
    void emit_groups(Value turns) {
        const Value end = ahead_of(origins_[range_.counter], turns, range_.step);
        const Value reserved =
            builder_.by_constant(Opcode::multiply, turns, spending(plan_, plan_.order));
        const bool may_overrun = !pool_ && !plan_.needs_whole_groups();
        const GroupStart general{.end = may_overrun ? end : none, .reserved = reserved};
        const GroupStart plain{.reserved = reserved, .all_alive = pool_.has_value()};
        Value plain_end = ahead_of(end, builder_.integer(1 - ir::lanes), range_.step);
        ir::Label stopped;

        if (const Plan straight = pool_ ? plan_ : without_wraps(plan_);
            !straight.unwrapped.empty()) {
            // Plain groups take turns with the one group in which an index wraps.
            const BlockId header = builder_.begin_loop();
            ir::Label wraps;
            emit_loop(straight, plain, plain_end, wraps);
            builder_.place(wraps);
            require_before(end, stopped);
            emit_group(plan_, general, stopped);
            require_before(end, stopped);
            builder_.repeat(header);
            return builder_.place(stopped);
        }
        if (is_light(plan_) && (pool_ ? !removes_others(plan_, *pool_) : may_overrun)) {
            if (pool_) {
                const Value end_if_full =
                    builder_.by_constant(Opcode::add, load(pool_->count), first_slot);
                plain_end = builder_.select(Condition::equal, end_if_full, load(pool_->end),
                                            plain_end, builder_.integer(0));
            }
            emit_loop(plan_, plain, plain_end, stopped);
        }
        emit_loop(plan_, general, end, stopped);
        builder_.place(stopped);
    }

    void require_before(Value end, ir::Label& otherwise) {
        const Value counter = builder_.get(cursors_[range_.counter]);
        const bool rises = range_.step > 0;
        builder_.require_at_run_time(Condition::less, rises ? counter : end, rises ? end : counter,
                                     otherwise);
    }

    /// Groups for as long as the counter is before `end`.
    void emit_loop(const Plan& plan, const GroupStart& start, Value end, ir::Label& bail_out) {
        ir::Label finished;
        require_before(end, finished);
        const BlockId header = builder_.begin_loop();
        emit_group(plan, start, bail_out);
        require_before(end, finished);
        builder_.repeat(header);
        builder_.place(finished);
    }

    void emit_group(const Plan& plan, GroupStart start, ir::Label& bail_out) {
        const auto local_of = [&](Value phi) {
            return cursors_.contains(phi) ? cursors_[phi] : locals_.at(phi);
        };
        const Value turn_of_first_lane = builder_.integer(range_.step > 0 ? 0 : ir::lanes - 1);
        for (const Carried& carried : plan.carried) {
            Value& first = start.carried[carried.phi] = builder_.get(local_of(carried.phi));
            if (carried.kind == Carried::Kind::counter)
                first = ahead_of(first, turn_of_first_lane, carried.step);
        }
        for (const auto& [phi, value] : emit_body(plan, builder_, start, bail_out))
            builder_.set(local_of(phi), value);
        for (const Carried& carried : plan.carried) {
            if (carried.kind == Carried::Kind::counter) {
                builder_.set(cursors_[carried.phi],
                             ahead_of(builder_.get(cursors_[carried.phi]),
                                      builder_.integer(ir::lanes), carried.step));
            }
        }
    }

    void touch_slots(Value done) {
        constexpr std::int32_t slots_in_a_byte = 1 << touched_shift;
        const Value first = origins_[range_.counter];
        const Value end = builder_.emit(Opcode::add, first, done);
        const std::uint32_t slot =
            builder_.add_local(builder_.by_constant(Opcode::bit_and, first, -slots_in_a_byte));
        const BlockId header = builder_.begin_loop();
        for (const std::uint32_t region : plan_.touched_throughout)
            builder_.emit(Opcode::touch, Type::nothing, {builder_.get(slot)}, region);
        builder_.set(slot, builder_.by_constant(Opcode::add, builder_.get(slot), slots_in_a_byte));
        ir::Label finished;
        builder_.require_at_run_time(Condition::less, builder_.get(slot), end, finished);
        builder_.repeat(header);
        builder_.place(finished);
    }

    /// Brings the budget, the counters and the promoted cells up to date.
    void settle(Value done) {
        const auto as_type = [&](Value value, Type type) {
            return function_[value].type == type ? value
                                                 : builder_.emit(Opcode::to_number, type, {value});
        };
        const std::int32_t cost = spending(plan_, {&plan_.loop.latch, 1});
        builder_.emit(Opcode::charge, Type::nothing,
                      {builder_.by_constant(Opcode::multiply, done, cost)});
        for (const Carried& carried : plan_.carried) {
            const std::uint32_t local = locals_.at(carried.phi);
            if (origins_.contains(carried.phi)) {
                const Value now = carried.kind == Carried::Kind::reduction
                                      ? builder_.get(cursors_[carried.phi])
                                      : ahead_of(origins_[carried.phi], done, carried.step);
                builder_.set(local, as_type(now, function_[carried.phi].type));
            }
            if (carried.write_back != none && carried.kind != Carried::Kind::guarded) {
                const ir::Instruction store = function_[carried.write_back];
                const ir::Region& region = plan_.module.regions[store.immediate];
                // The index may be outside the region, if no turn has come to the store.
                ir::Label outside;
                builder_.require(Condition::below, store.operands[0],
                                 function_.constant(Type::integer, region.size), outside);
                if (builder_.reachable())
                    builder_.emit(Opcode::store, Type::nothing,
                                  {store.operands[0], as_type(builder_.get(local), region.type)},
                                  store.immediate);
                builder_.place(outside);
            }
        }
    }

    const Plan& plan_;
    const Counting& range_;
    const std::optional<ir::PoolLoop> pool_;
    ir::Function& function_;
    ir::Builder& builder_;
    const Locals& locals_;
    CarriedValues origins_; ///< Each counter and reduction as an integer, when the run begins.
    Locals cursors_;        ///< Where those integers are kept during the run.
};

} // namespace

Value emit_wide_run(const Plan& plan, ir::Builder& builder, const Locals& locals,
                    ir::Label& scalar) {
    return WideRun(plan, builder, locals).emit(scalar);
}

} // namespace afterglow::vm::widen
