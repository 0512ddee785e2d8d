// Builds the wide loop, and the loop around it that takes turns with the scalar one.
#include "widen/widen.hpp"

#include "afterglow/core/state.hpp"
#include "ir/ssa.hpp"
#include "optimize/optimize.hpp"
#include "widen/group.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::widen {
namespace {

using ir::Condition;

/// Each time that not even one group gets through, the scalar loop runs twice as long, up to this.
constexpr std::int32_t max_scalar_turns = 512;

class LoopWidening {
public:
    LoopWidening(ir::Function& function, const Plan& plan)
        : module_(plan.module), function_(function), plan_(plan), blocks_{plan.loop.preheader},
          builder_(function, blocks_), done_(function.add_local(Type::integer)),
          stint_(function.add_local(Type::integer)),
          turns_left_(function.add_local(Type::integer)) {
        for (const Carried& carried : plan.carried) {
            locals_[carried.phi] = function.add_local(function[carried.phi].type);
        }
    }

    /// Returns the new blocks that go before the loop's header.
    std::vector<BlockId> emit_wide_loop() {
        reopen(plan_.loop.preheader);
        hand_over(0);
        builder_.set(stint_, integer(ir::lanes / 2));
        outer_header_ = builder_.begin_loop();
        builder_.set(done_, integer(0));

        ir::Label scalar;
        const Value turns = count_turns(scalar);
        emit_groups(turns);
        const Value travelled =
            distance(origins_[plan_.counter], builder_.get(cursors_[plan_.counter]));
        settle(builder_.emit(Opcode::min, in_steps(travelled, plan_.step), turns));

        builder_.place(scalar);
        const Value longer = builder_.emit(
            Opcode::min, builder_.emit(Opcode::multiply, builder_.get(stint_), integer(2)),
            integer(max_scalar_turns));
        const Value stint = builder_.select(Condition::equal, builder_.get(done_), integer(0),
                                            longer, integer(ir::lanes));
        builder_.set(stint_, stint);
        builder_.set(turns_left_, stint);
        for (const Carried& carried : plan_.carried) {
            const Value current = builder_.get(locals_[carried.phi]);
            function_[carried.phi].operands[0] = current;
        }
        enter_scalar_loop(0);
        return take_blocks();
    }

    /// Returns the new blocks that go after the loop's latch.
    std::vector<BlockId> emit_way_back() {
        blocks_ = {plan_.loop.latch};
        reopen(plan_.loop.latch);
        const Value left = builder_.emit(Opcode::subtract, builder_.get(turns_left_), integer(1));
        builder_.set(turns_left_, left);
        ir::Label back;
        builder_.require_at_run_time(Condition::not_equal, left, integer(0), back);
        enter_scalar_loop(1);
        builder_.place(back);
        hand_over(1);
        builder_.repeat(outer_header_);
        return take_blocks();
    }

private:
    Value integer(std::int32_t value) { return function_.integer(value); }

    Value as_type(Value value, Type type) {
        return function_[value].type == type ? value
                                             : builder_.emit(Opcode::to_number, type, {value});
    }

    std::vector<BlockId> take_blocks() { return {blocks_.begin() + 1, blocks_.end()}; }

    /// Takes away the block's jump to the header.
    void reopen(BlockId block) {
        function_.blocks[block].code.pop_back();
        function_.blocks[block].successors.clear();
        builder_.begin(block);
    }

    void enter_scalar_loop(std::size_t edge) {
        const BlockId from = builder_.detach();
        function_.append(from, {.opcode = Opcode::jump});
        function_.blocks[from].successors = {plan_.loop.header};
        function_.blocks[plan_.loop.header].predecessors[edge] = from;
    }

    void hand_over(std::size_t edge) {
        for (const Carried& carried : plan_.carried) {
            builder_.set(locals_[carried.phi], function_[carried.phi].operands[edge]);
        }
    }

    /// `value` as an integer of at most `size`. Anything else, and -0, goes to `otherwise`.
    Value exact_integer(Value value, std::int32_t size, ir::Label& otherwise) {
        if (function_[value].type == Type::integer) {
            return value;
        }
        const Value whole = builder_.emit(Opcode::to_integer, Type::integer, {value});
        const Value back = builder_.emit(Opcode::to_number, Type::number, {whole});
        const Value one = function_.number(1);
        const Value inverse = builder_.emit(Opcode::divide, one, value);
        builder_.require_at_run_time(Condition::equal, back, value, otherwise);
        builder_.require_at_run_time(Condition::equal, builder_.emit(Opcode::divide, one, back),
                                     inverse, otherwise);
        builder_.require_at_run_time(Condition::below_equal,
                                     builder_.emit(Opcode::add, whole, integer(size)),
                                     integer(2 * size), otherwise);
        return whole;
    }

    /// How far `to` is ahead of `from`, as the loop goes.
    Value distance(Value from, Value to) {
        return plan_.step > 0 ? builder_.emit(Opcode::subtract, to, from)
                              : builder_.emit(Opcode::subtract, from, to);
    }

    Value in_steps(Value length, std::int32_t step) {
        return builder_.emit(Opcode::divide, length, integer(std::abs(step)));
    }

    Value ahead_of(Value from, Value turns, std::int32_t step) {
        return builder_.emit(Opcode::add, from,
                             builder_.emit(Opcode::multiply, turns, integer(step)));
    }

    /// The turns for which the loop goes on, the budget lasts, and the counters and tallies are
    /// exact.
    Value count_turns(ir::Label& scalar) {
        Value start = builder_.get(locals_[plan_.counter]);
        Value turns = distance(start, plan_.limit);
        if (function_[turns].type == Type::number) {
            // The difference may have been rounded up, though by less than a half.
            turns = builder_.emit(Opcode::max, turns, function_.number(0));
            turns = builder_.emit(Opcode::min, turns,
                                  function_.number(static_cast<float>(ir::max_whole) / 4));
            turns = builder_.emit(Opcode::to_integer, Type::integer, {turns});
        } else if (plan_.inclusive) {
            turns = builder_.emit(Opcode::add, turns, integer(1));
        }
        const std::int32_t reach = (least_turns() - 1) * std::abs(plan_.step);
        builder_.require_at_run_time(Condition::less, integer(reach), turns, scalar);
        turns = in_steps(builder_.emit(Opcode::add, turns, integer(std::abs(plan_.step) - 1)),
                         plan_.step);
        const Value all_turns = turns;

        for (const Carried& carried : plan_.carried) {
            start = builder_.get(locals_[carried.phi]);
            Value room = none;
            if (carried.kind == Carried::Kind::counter) {
                origins_[carried.phi] = exact_integer(start, ir::max_whole, scalar);
                room = room_for(carried);
            } else if (carried.kind == Carried::Kind::tally) {
                origins_[carried.phi] = exact_integer(start, ir::max_whole / 2, scalar);
                room = integer(ir::max_whole / 2 / std::max(carried.growth, 1));
            }
            turns = room == none ? turns : builder_.emit(Opcode::min, turns, room);
        }
        const std::int32_t cost = std::max(cost_of_a_turn(), 1);
        const Value budget = builder_.emit(Opcode::budget, Type::integer, {});
        const Value affordable = builder_.emit(
            Opcode::shift_right, budget, integer(std::bit_width(static_cast<std::uint32_t>(cost))));
        turns = builder_.emit(Opcode::min, turns, affordable);
        const std::optional<ir::PoolLoop> pool = function_.blocks[plan_.loop.header].pool;
        if (!pool) {
            return turns;
        }
        // The last group needs no mask if the slots past it are empty.
        const Value whole_groups = builder_.emit(Opcode::bit_and, turns, integer(-ir::lanes));
        turns = builder_.select(Condition::equal, turns, all_turns, turns, whole_groups);
        return builder_.select(Condition::equal, load(pool->end), plan_.limit, turns, whole_groups);
    }

    Value load(std::uint32_t region) {
        return builder_.emit(Opcode::load, Type::integer, {integer(0)}, region);
    }

    /// Fewer than these are quicker one by one.
    std::int32_t least_turns() const { return plan_.inner_loops.empty() ? 3 : ir::lanes / 2; }

    /// The turns for which a counter stays exact.
    Value room_for(const Carried& counter) {
        const Value origin = origins_[counter.phi];
        const Value length = counter.step > 0
                                 ? builder_.emit(Opcode::subtract, integer(ir::max_whole), origin)
                                 : builder_.emit(Opcode::add, origin, integer(ir::max_whole));
        return in_steps(length, counter.step);
    }

    std::int32_t cost_of_a_turn() const {
        return spending([](BlockId) { return true; });
    }

    /// What one turn spends in the wide blocks that `counts`.
    template <typename Counts>
    std::int32_t spending(Counts counts) const {
        std::int32_t total = 0;
        for (const BlockId block : plan_.order) {
            for (const Value value : function_.blocks[block].code) {
                total += function_[value].opcode == Opcode::spend && counts(block)
                             ? function_[value].integer()
                             : 0;
            }
        }
        return total;
    }

    /// Whether the loop is over a pool, and removes no item but its own.
    bool can_take_all_as_alive() const {
        const std::optional<ir::PoolLoop>& pool = function_.blocks[plan_.loop.header].pool;
        bool can = pool.has_value();
        plan_.for_each_value([&](Value value) {
            const ir::Instruction& store = function_[value];
            can = can && !(store.opcode == Opcode::store && store.immediate == pool->statuses &&
                           store.operands[0] != plan_.counter);
        });
        return can;
    }

    // Most groups are plain: every lane runs, every item is alive and no index wraps round. Those
    // get a loop of their own, unless the masks that this saves are a small part of the work.
    void emit_groups(Value turns) {
        constexpr std::size_t max_plain_instructions = 160;
        const std::optional<ir::PoolLoop> pool = function_.blocks[plan_.loop.header].pool;
        const Value end = ahead_of(origins_[plan_.counter], turns, plan_.step);
        const Value reserved = builder_.emit(Opcode::multiply, turns, integer(cost_of_a_turn()));
        const GroupStart general{.end = pool ? none : end, .reserved = reserved};
        for (const Carried& carried : plan_.carried) {
            if (origins_.contains(carried.phi)) {
                builder_.set(cursors_[carried.phi] = function_.add_local(Type::integer),
                             origins_[carried.phi]);
            }
        }

        const Plan straight = straightened(plan_);
        std::size_t size = 0;
        plan_.for_each_value([&](Value) { ++size; });
        ir::Label stopped;
        if ((size > max_plain_instructions && straight.assumed.empty()) ||
            (pool && !can_take_all_as_alive())) {
            emit_run(plan_, general, end, stopped);
            return builder_.place(stopped);
        }
        Value plain_end = ahead_of(end, integer(1 - ir::lanes), plan_.step);
        if (pool) {
            const Value end_if_full =
                builder_.emit(Opcode::add, load(pool->count), integer(first_slot));
            plain_end = builder_.select(Condition::equal, end_if_full, load(pool->end), plain_end,
                                        integer(0));
        }
        const GroupStart plain{.reserved = reserved, .all_alive = true};
        if (straight.assumed.empty() || pool) {
            emit_run(plan_, plain, plain_end, stopped);
            emit_run(plan_, general, end, stopped);
            return builder_.place(stopped);
        }
        const BlockId header = builder_.begin_loop();
        ir::Label bent;
        emit_run(straight, plain, plain_end, bent);
        builder_.place(bent);
        require_before(end, stopped);
        emit_group(plan_, general, stopped);
        require_before(end, stopped);
        builder_.repeat(header);
        builder_.place(stopped);
    }

    void require_before(Value end, ir::Label& otherwise) {
        const Value now = builder_.get(cursors_[plan_.counter]);
        builder_.require_at_run_time(Condition::less, plan_.step > 0 ? now : end,
                                     plan_.step > 0 ? end : now, otherwise);
        function_.blocks[otherwise.back()].rare = false;
    }

    /// Groups for as long as the counter is before `end`.
    void emit_run(const Plan& plan, const GroupStart& start, Value end, ir::Label& abandoned) {
        ir::Label finished;
        require_before(end, finished);
        const BlockId header = builder_.begin_loop();
        emit_group(plan, start, abandoned);
        require_before(end, finished);
        builder_.repeat(header);
        builder_.place(finished);
    }

    std::uint32_t running_local(const Carried& carried) {
        return (cursors_.contains(carried.phi) ? cursors_ : locals_)[carried.phi];
    }

    void emit_group(const Plan& plan, GroupStart start, ir::Label& abandoned) {
        for (const Carried& carried : plan.carried) {
            Value& value = start.carried[carried.phi] = builder_.get(running_local(carried));
            if (carried.kind == Carried::Kind::counter && plan.step < 0) {
                value = ahead_of(value, integer(ir::lanes - 1), carried.step);
            }
        }
        GroupEmitter group(plan, function_, builder_, std::move(start));
        ir::Label idle;
        group.attempt(idle);
        group.commit();
        for (const Carried& carried : plan_.carried) {
            if (carried.kind == Carried::Kind::sum || carried.kind == Carried::Kind::tally) {
                builder_.set(running_local(carried), group.total(carried));
            } else if (carried.kind == Carried::Kind::recurrence) {
                builder_.set(running_local(carried), group.latest(carried));
            }
        }
        builder_.jump(idle);
        group.emit_retreat(abandoned);
        builder_.place(idle);
        for (const Carried& carried : plan.carried) {
            if (carried.kind == Carried::Kind::counter) {
                const std::uint32_t cursor = cursors_[carried.phi];
                builder_.set(cursor,
                             ahead_of(builder_.get(cursor), integer(ir::lanes), carried.step));
            }
        }
    }

    void mark_slots(Value done) {
        constexpr std::int32_t block_size = 1 << touched_shift;
        const Value end = builder_.emit(Opcode::add, origins_[plan_.counter], done);
        const std::uint32_t slot = function_.add_local(Type::integer);
        builder_.set(slot,
                     builder_.emit(Opcode::bit_and, origins_[plan_.counter], integer(-block_size)));
        const BlockId header = builder_.begin_loop();
        for (const std::uint32_t region : plan_.marked) {
            builder_.emit(Opcode::touch, Type::nothing, {builder_.get(slot)}, region);
        }
        builder_.set(slot, builder_.emit(Opcode::add, builder_.get(slot), integer(block_size)));
        ir::Label finished;
        builder_.require_at_run_time(Condition::less, builder_.get(slot), end, finished);
        function_.blocks[finished.back()].rare = false;
        builder_.repeat(header);
        builder_.place(finished);
    }

    /// Brings the budget, the counters and the cells that mirror what is carried up to date.
    void settle(Value done) {
        const std::int32_t cost =
            spending([&](BlockId block) { return block == plan_.loop.latch; });
        builder_.emit(Opcode::charge, Type::nothing,
                      {builder_.emit(Opcode::multiply, done, integer(cost))});
        builder_.set(done_, done);
        if (!plan_.marked.empty()) {
            mark_slots(done);
        }
        for (const Carried& carried : plan_.carried) {
            if (origins_.contains(carried.phi)) {
                const Value now = carried.kind == Carried::Kind::tally
                                      ? builder_.get(cursors_[carried.phi])
                                      : ahead_of(origins_[carried.phi], done, carried.step);
                builder_.set(locals_[carried.phi], as_type(now, function_[carried.phi].type));
            }
            if (carried.mirror != none && carried.kind != Carried::Kind::steady) {
                const std::uint32_t region = function_[carried.mirror].immediate;
                const Value index = builder_.emit(
                    Opcode::confine, function_[carried.mirror].operands[0],
                    function_.constant(Type::integer, module_.regions[region].size - 1));
                const Value now =
                    as_type(builder_.get(locals_[carried.phi]), module_.regions[region].type);
                builder_.emit(Opcode::store, Type::nothing, {index, now}, region);
            }
        }
    }

    const ir::Module& module_;
    ir::Function& function_;

    const Plan& plan_;
    std::vector<BlockId> blocks_;
    ir::Builder builder_;
    std::uint32_t done_;  ///< The turns that the wide loop has done since it was entered.
    std::uint32_t stint_; ///< The turns that the scalar loop was last given.
    std::uint32_t turns_left_;
    std::unordered_map<Value, std::uint32_t> locals_; ///< For each phi of the scalar loop.
    std::unordered_map<Value, Value> origins_;        ///< Of each counter and tally, as an integer.
    std::unordered_map<Value, std::uint32_t> cursors_; ///< The local in which each then counts.
    BlockId outer_header_ = none;
};

} // namespace

void widen_loops(const ir::Module& module, ir::Function& function) {
    if (std::ranges::none_of(function.blocks, &ir::Block::repeats)) {
        return;
    }
    const ir::Flow flow(function);
    std::unordered_map<BlockId, std::vector<BlockId>> before;
    std::unordered_map<BlockId, std::vector<BlockId>> after;
    const std::vector<Plan> plans = plan_loops(module, function, flow);
    if (std::ranges::all_of(plans, [](const Plan& plan) { return plan.obstacle.has_value(); })) {
        return;
    }
    // An outer loop comes first, and so copies the loops inside it as they were planned.
    for (const Plan& plan : plans) {
        if (plan.obstacle) {
            continue;
        }
        LoopWidening widening(function, plan);
        before[plan.loop.header] = widening.emit_wide_loop();
        after[plan.loop.latch] = widening.emit_way_back();
    }
    for (const BlockId block : std::exchange(function.order, {})) {
        const auto add_from = [&](const auto& additions) {
            if (const auto found = additions.find(block); found != additions.end()) {
                function.order.insert(function.order.end(), found->second.begin(),
                                      found->second.end());
            }
        };
        add_from(before);
        function.order.push_back(block);
        add_from(after);
    }
    ir::build_ssa(function);
    optimize::hoist_invariants(module, function);
    optimize::remove_redundancy(module, function);
}

} // namespace afterglow::vm::widen
