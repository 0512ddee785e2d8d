// Tests that an index rises by one from each lane to the next, so that its cells are in a row.
#include "widen/group.hpp"

namespace afterglow::vm::widen {
namespace {

constexpr std::int32_t last_lane = ir::lanes - 1;
/// Far outside any region, and any range in which floats are exact.
constexpr std::int32_t nowhere = -(1 << 30);

} // namespace

using ir::Condition;

Value GroupEmitter::assume_linear(Value value) {
    const ir::Instruction instruction = function_[value];
    const std::vector<Value>& operands = instruction.operands;
    Value start = first(operands[0]);
    switch (instruction.opcode) {
    case Opcode::floor:
        return start;
    case Opcode::min:
    case Opcode::max:
        return assume_no_limit(instruction);
    case Opcode::select:
        return assume_one_choice(instruction);
    case Opcode::modulo:
    case Opcode::bit_and:
    case Opcode::confine:
        return assume_no_wrap(instruction);
    case Opcode::add:
    case Opcode::subtract: {
        const std::size_t moving = shape(operands[0]) == Shape::linear ? 0 : 1;
        const Value shift = whole_or_huge(first(operands[1 - moving]));
        start = builder_.emit(instruction.opcode, first(operands[moving]), shift);
        break;
    }
    default:
        break;
    }
    require(Condition::below, builder_.emit(Opcode::add, start, integer(ir::max_whole)),
            integer(2 * ir::max_whole - last_lane));
    return start;
}

Value GroupEmitter::whole_or_huge(Value number) {
    const Value whole = builder_.emit(Opcode::to_integer, Type::integer, {number});
    return builder_.select(Condition::equal,
                           builder_.emit(Opcode::to_number, Type::number, {whole}), number, whole,
                           integer(nowhere));
}

Value GroupEmitter::assume_no_wrap(const ir::Instruction& remainder) {
    const Value a = first(remainder.operands[0]);
    const Value b = first(remainder.operands[1]);
    const auto plus = [&](Value value, std::int32_t amount) {
        return builder_.emit(Opcode::add, value, integer(amount));
    };
    if (remainder.type == Type::number) {
        const Value period = whole_or_huge(b);
        require(Condition::below_equal, plus(period, -ir::lanes), integer(ir::max_whole / 2));
        const Value rest =
            builder_.emit(Opcode::modulo, builder_.emit(Opcode::to_number, Type::number, {a}), b);
        const Value start = builder_.emit(Opcode::to_integer, Type::integer, {rest});
        require(Condition::below, start, plus(period, -last_lane));
        return start;
    }
    const Value start = builder_.emit(remainder.opcode, a, b);
    if (remainder.opcode == Opcode::bit_and) {
        require(Condition::below_equal, start, plus(b, -last_lane));
        return start;
    }
    // The first lane may be masked off, and so be outside what the operation is meant for.
    require(Condition::below, a, integer(2 * ir::max_whole));
    if (remainder.opcode == Opcode::modulo) {
        require(Condition::below, start, plus(b, -last_lane));
    } else {
        const Value last = builder_.emit(Opcode::confine, plus(a, last_lane), plus(b, last_lane));
        require(Condition::equal, last, plus(start, last_lane));
    }
    return start;
}

// Of floats it is strict, as a limit of -0 would be the result in place of a lane's 0.
Value GroupEmitter::assume_no_limit(const ir::Instruction& extreme) {
    const std::size_t moving = shape(extreme.operands[0]) == Shape::linear ? 0 : 1;
    const Value start = first(extreme.operands[moving]);
    const Value limit = first(extreme.operands[1 - moving]);
    const bool is_upper = extreme.opcode == Opcode::min;
    Value nearest = builder_.emit(Opcode::add, start, integer(is_upper ? last_lane : 0));
    if (extreme.type == Type::number)
        nearest = builder_.emit(Opcode::to_number, Type::number, {nearest});
    require(extreme.type == Type::number ? Condition::less : Condition::less_equal,
            is_upper ? nearest : limit, is_upper ? limit : nearest);
    return start;
}

Value GroupEmitter::assume_one_choice(const ir::Instruction& select) {
    const LaneTest holds = test(select);
    const Value if_set = select.operands[holds.inverted ? 3 : 2];
    const Value if_clear = select.operands[holds.inverted ? 2 : 3];
    const Value bits = masks_.bits(holds.mask);
    const Value all = masks_.bits(masks_.all());
    if (shape(if_set) != shape(if_clear)) {
        const bool is_set = shape(if_set) == Shape::linear;
        require(Condition::equal, bits, is_set ? all : integer(0));
        return first(is_set ? if_set : if_clear);
    }
    require(Condition::below_equal, builder_.emit(Opcode::subtract, all, integer(1)),
            builder_.emit(Opcode::subtract, bits, integer(1)));
    return builder_.select(Condition::equal, bits, all, first(if_set), first(if_clear));
}

GroupEmitter::Rows GroupEmitter::rows_of(Value index) {
    for (std::size_t side = 0; side < 2 && function_[index].opcode == Opcode::add; ++side) {
        if (const Value shift = function_[index].operands[side]; shape(shift) == Shape::uniform) {
            Rows rows = rows_of(function_[index].operands[1 - side]);
            for (Value* start : {&rows.whole, &rows.first, &rows.last})
                *start = builder_.emit(Opcode::add, *start, first(shift));
            return rows;
        }
    }
    const Value cells = lanes(index);
    const Value start = builder_.emit(Opcode::lane, Type::integer, {cells}, 0);
    const Value end = builder_.emit(Opcode::lane, Type::integer, {cells}, last_lane);
    const Value row_starts = builder_.emit(Opcode::subtract, cells, lane_numbers_);
    const auto in_row_with = [&](std::int32_t lane) {
        const Value row_start = builder_.emit(Opcode::spread_lane, Type::wide_integer,
                                              {row_starts, spread(integer(lane))});
        return masks_.compare(Condition::equal, row_starts, row_start).mask;
    };
    const auto start_if_all = [&](Value mask) {
        return builder_.select(Condition::equal, masks_.bits(mask), masks_.bits(masks_.all()),
                               start, integer(nowhere));
    };
    const Value following = in_row_with(0);
    return {start_if_all(following),
            start_if_all(builder_.emit(Opcode::bit_or, following, in_row_with(last_lane))), end,
            following};
}

} // namespace afterglow::vm::widen
