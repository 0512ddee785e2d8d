// Builds the wide loop, and the loop around it that takes turns with the scalar one.
#include "widen/widen.hpp"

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
    LoopWidening(const ir::Module& module, ir::Function& function, const ir::Flow& flow,
                 const Plan& plan)
        : module_(module), function_(function), flow_(flow),
          plan_(plan), blocks_{plan.loop.preheader}, builder_(function, blocks_),
          done_(function.add_local(Type::integer)), stint_(function.add_local(Type::integer)),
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
        const Value origin = origins_[plan_.counter];
        const std::uint32_t cursor = function_.add_local(Type::integer);
        const Value end = ahead_of(origin, turns);
        builder_.set(cursor, origin);
        const BlockId header = builder_.begin_loop();
        ir::Label stopped;
        const Value now = builder_.get(cursor);
        builder_.require_at_run_time(Condition::not_equal, now, end, stopped);
        emit_group(now, stopped);
        builder_.set(cursor, ahead_of(now, integer(ir::lanes)));
        builder_.repeat(header);
        builder_.place(stopped);
        settle(distance(origin, now));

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
        return plan_.direction > 0 ? builder_.emit(Opcode::subtract, to, from)
                                   : builder_.emit(Opcode::subtract, from, to);
    }

    Value ahead_of(Value from, Value turns) {
        return builder_.emit(plan_.direction > 0 ? Opcode::add : Opcode::subtract, from, turns);
    }

    /// The turns, in whole groups, for which the loop goes on, the budget lasts, and the counters
    /// and tallies are exact.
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
        builder_.require_at_run_time(Condition::less_equal, integer(ir::lanes), turns, scalar);

        for (const Carried& carried : plan_.carried) {
            start = builder_.get(locals_[carried.phi]);
            Value room = none;
            if (carried.kind == Carried::Kind::counter) {
                origins_[carried.phi] = exact_integer(start, ir::max_whole, scalar);
                room = distance(origins_[carried.phi], integer(plan_.direction * ir::max_whole));
            } else if (carried.kind == Carried::Kind::tally) {
                exact_integer(start, ir::max_whole / 2, scalar);
                room = integer(ir::max_whole / 2 / std::max(carried.growth, 1));
            }
            turns = room == none ? turns : builder_.emit(Opcode::min, turns, room);
        }
        const std::int32_t cost = std::max(spending([](BlockId) { return true; }), 1);
        const Value budget = builder_.emit(Opcode::budget, Type::integer, {});
        const Value affordable = builder_.emit(
            Opcode::shift_right, budget, integer(std::bit_width(static_cast<std::uint32_t>(cost))));
        turns = builder_.emit(Opcode::min, turns, affordable);
        return builder_.emit(Opcode::bit_and, turns, integer(-ir::lanes));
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

    void emit_group(Value now, ir::Label& stopped) {
        std::unordered_map<Value, Value> starts;
        for (const Carried& carried : plan_.carried) {
            Value start = builder_.get(locals_[carried.phi]);
            if (carried.kind == Carried::Kind::counter) {
                const Value lead =
                    builder_.emit(Opcode::subtract, origins_[carried.phi], origins_[plan_.counter]);
                start = carried.phi == plan_.counter ? now : builder_.emit(Opcode::add, now, lead);
                start = builder_.emit(Opcode::subtract, start,
                                      integer(plan_.direction > 0 ? 0 : ir::lanes - 1));
            }
            starts[carried.phi] = start;
        }
        GroupEmitter group(module_, function_, flow_, plan_, builder_, std::move(starts), stopped);
        ir::Label idle;
        group.attempt(idle);
        group.commit();
        for (const Carried& carried : plan_.carried) {
            if (carried.kind == Carried::Kind::sum || carried.kind == Carried::Kind::tally) {
                builder_.set(locals_[carried.phi], group.total(carried));
            }
        }
        builder_.place(idle);
    }

    /// Brings the budget, the counters and the cells that mirror what is carried up to date.
    void settle(Value done) {
        const std::int32_t cost =
            spending([&](BlockId block) { return block == plan_.loop.latch; });
        builder_.emit(Opcode::charge, Type::nothing,
                      {builder_.emit(Opcode::multiply, done, integer(cost))});
        builder_.set(done_, done);
        for (const Carried& carried : plan_.carried) {
            if (carried.kind == Carried::Kind::counter) {
                const Value now = ahead_of(origins_[carried.phi], done);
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
    const ir::Flow& flow_;
    const Plan& plan_;
    std::vector<BlockId> blocks_;
    ir::Builder builder_;
    std::uint32_t done_;  ///< The turns that the wide loop has done since it was entered.
    std::uint32_t stint_; ///< The turns that the scalar loop was last given.
    std::uint32_t turns_left_;
    std::unordered_map<Value, std::uint32_t> locals_; ///< For each phi of the scalar loop.
    std::unordered_map<Value, Value> origins_;        ///< Of each counter, as an integer.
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
    std::vector<Plan> plans;
    for (const ir::Loop& loop : flow.loops()) {
        if (Plan plan = plan_loop(function, flow, loop); !plan.obstacle) {
            plans.push_back(std::move(plan));
        }
    }
    if (plans.empty()) {
        return;
    }
    for (const Plan& plan : plans) {
        LoopWidening widening(module, function, flow, plan);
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
