#include "widen/lane_values.hpp"

#include "expand/random.hpp"

#include <algorithm>

namespace afterglow::vm::widen {

Value unroll_recurrence(Group& group, const Carried& recurrence) {
    std::vector<Value> turns;
    Value latest = group.first(recurrence.phi);
    for (std::int32_t lane = 0; lane < ir::lanes; ++lane) {
        turns.push_back(latest);
        std::unordered_map<Value, Value> copies{{recurrence.phi, latest}};
        for (const Value value : recurrence.chain) {
            ir::Instruction copy = group.function[value];
            for (Value& operand : copy.operands) {
                operand = group.plan.past_phis(operand);
                operand = copies.contains(operand) ? copies[operand] : operand;
            }
            latest = copies[value] = group.builder.emit(std::move(copy));
        }
    }
    if (group.plan.range.step < 0)
        std::ranges::reverse(turns);
    group.known.lanes[recurrence.phi] =
        group.builder.emit(Opcode::pack, Type::wide_number, std::move(turns));
    return latest;
}

// Works back from the end of the turn, to find in which lanes each partial sum is the one that
// counts. A term is then added once for each of those lanes.
Value reduce(Group& group, const Carried& reduction) {
    Masks& masks = group.masks;
    std::unordered_map<Value, Value> demands{
        {group.function[reduction.phi].operands[1], group.running}};
    const auto demand = [&](Value value, Value mask) {
        Value& so_far = demands.try_emplace(value, none).first->second;
        so_far = masks.unite(so_far, mask);
    };
    Value total = group.first(reduction.phi);
    for (std::size_t index = reduction.chain.size(); index-- > 0;) {
        const Value value = reduction.chain[index];
        const ir::Instruction link = group.function[value];
        if (!demands.contains(value))
            continue;
        const Value mask = demands[value];
        if (link.opcode == Opcode::phi) {
            for (const auto [input, from] : group.plan.inputs_of(value))
                demand(input, masks.narrow(mask, {group.known.masks.at(from)}));
        } else if (link.opcode == Opcode::select) {
            demand(link.operands[2], masks.narrow(mask, group.known.tests.at(value)));
            demand(link.operands[3], masks.narrow(mask, !group.known.tests.at(value)));
        } else {
            const std::size_t side = group.function[link.operands[0]].is_constant() ? 0 : 1;
            const auto term =
                static_cast<std::int32_t>(group.function[link.operands[side]].value());
            total = group.builder.emit(
                link.opcode, total,
                group.builder.by_constant(Opcode::multiply, masks.count(mask), term));
            demand(link.operands[1 - side], mask);
        }
    }
    return total;
}

// It compares bits, so that NaN counts as unchanged and -0 as a change from 0.
void guard(Group& group, const Carried& guarded) {
    const Value next = group.function[guarded.phi].operands[1];
    if (group.first(next) == group.first(guarded.phi))
        return;
    const auto bits_of = [&](Value value) {
        const Value wide = group.lanes(value);
        return ir::is_integer(group.function[wide].type)
                   ? wide
                   : group.builder.emit(Opcode::to_bits, Type::wide_integer, {wide});
    };
    const Value before = bits_of(guarded.phi);
    const LaneTest same = group.masks.compare(Condition::equal, bits_of(next), before);
    group.bail_out_if_any(group.masks.narrow(group.running, !same));
}

// If each turn draws twice, and two lanes before it are active, a lane's draws are the fifth and
// the sixth of the group.
Value draw_lanes(Group& group, Value random) {
    ir::Builder& builder = group.builder;
    const std::vector<Value> draws = group.plan.all(Opcode::random);
    const Value turns_before =
        group.mask == group.masks.all()
            ? group.lane_numbers
            : builder.emit(Opcode::lanes_before, Type::wide_integer, {group.mask});
    const Value draws_before = builder.by_constant(Opcode::multiply, turns_before, draws.size());
    const auto place_in_turn = std::ranges::find(draws, random) - draws.begin() + 1;
    expand::Generator generator(group.plan.module, builder);
    return generator.number_at(
        generator.state_after(builder.by_constant(Opcode::add, draws_before, place_in_turn)));
}

void finish_draws(Group& group) {
    const std::vector<Value> draws = group.plan.all(Opcode::random);
    if (draws.empty())
        return;
    const Value turns = group.masks.count(group.known.masks.at(group.function[draws[0]].block));
    expand::Generator generator(group.plan.module, group.builder);
    generator.set_state(
        generator.state_after(group.builder.by_constant(Opcode::multiply, turns, draws.size())));
}

// Range analysis writes `x % 32` as `x & 31`. Where x is below 60, it writes `x % 30` as the
// unsigned minimum of x and x - 30.
Value require_no_wrap(Group& group, const ir::Instruction& remainder) {
    constexpr std::int32_t last_lane = ir::lanes - 1;
    const Value a = group.first(remainder.operands[0]);
    const Value b = group.first(remainder.operands[1]);
    const auto plus = [&](Value value, std::int32_t amount) {
        return group.builder.by_constant(Opcode::add, value, amount);
    };
    const Value start = group.builder.emit(remainder.opcode, a, b);
    if (remainder.opcode == Opcode::bit_and) {
        group.require(Condition::below_equal, start, plus(b, -last_lane));
        return start;
    }
    // The first lane may be masked off, and so be outside what the operation is meant for.
    group.require(Condition::below, a, group.builder.integer(2 * ir::max_whole));
    if (remainder.opcode == Opcode::modulo) {
        group.require(Condition::below, start, plus(b, -last_lane));
    } else {
        const Value last =
            group.builder.emit(Opcode::min_unsigned, plus(a, last_lane), plus(b, last_lane));
        group.require(Condition::equal, last, plus(start, last_lane));
    }
    return start;
}

} // namespace afterglow::vm::widen
