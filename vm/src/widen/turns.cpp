// How many turns a run of groups may take.
#include "widen/wide_run.hpp"

#include <algorithm>

namespace afterglow::vm::widen {

using ir::Condition;

Value WideRun::exact_integer(Value value, std::int32_t size, ir::Label& otherwise) {
    if (function_[value].type == Type::integer)
        return value;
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

Value WideRun::distance(Value from, Value to) {
    return plan_.step > 0 ? builder_.emit(Opcode::subtract, to, from)
                          : builder_.emit(Opcode::subtract, from, to);
}

Value WideRun::in_steps(Value length, std::int32_t step) {
    return builder_.emit(Opcode::divide, length, integer(std::abs(step)));
}

Value WideRun::ahead_of(Value from, Value turns, std::int32_t step) {
    return builder_.emit(Opcode::add, from, builder_.emit(Opcode::multiply, turns, integer(step)));
}

Value WideRun::count_turns(ir::Label& scalar) {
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
    turns =
        in_steps(builder_.emit(Opcode::add, turns, integer(std::abs(plan_.step) - 1)), plan_.step);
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
    const std::int32_t cost = std::max(spending(plan_.order), 1);
    const Value budget = builder_.emit(Opcode::budget, Type::integer, {});
    const Value affordable = builder_.emit(
        Opcode::shift_right, budget, integer(std::bit_width(static_cast<std::uint32_t>(cost))));
    turns = builder_.emit(Opcode::min, turns, affordable);
    const std::optional<ir::PoolLoop> pool = function_.blocks[plan_.loop.header].pool;
    if (!pool)
        return turns;
    // The last group needs no mask if the slots past it are empty.
    const Value whole_groups = builder_.emit(Opcode::bit_and, turns, integer(-ir::lanes));
    turns = builder_.select(Condition::equal, turns, all_turns, turns, whole_groups);
    return builder_.select(Condition::equal, load(pool->end), plan_.limit, turns, whole_groups);
}

Value WideRun::load(std::uint32_t region) {
    return builder_.emit(Opcode::load, Type::integer, {integer(0)}, region);
}

std::int32_t WideRun::least_turns() const {
    return plan_.inner_loops.empty() ? 3 : ir::lanes / 2;
}

Value WideRun::room_for(const Carried& counter) {
    const Value origin = origins_[counter.phi];
    const Value length = counter.step > 0
                             ? builder_.emit(Opcode::subtract, integer(ir::max_whole), origin)
                             : builder_.emit(Opcode::add, origin, integer(ir::max_whole));
    return in_steps(length, counter.step);
}

std::int32_t WideRun::spending(std::span<const BlockId> blocks) const {
    std::int32_t total = 0;
    for (const BlockId block : blocks)
        for (const Value value : function_.blocks[block].code)
            total += function_[value].opcode == Opcode::spend ? function_[value].integer() : 0;
    return total;
}

} // namespace afterglow::vm::widen
