// next_random for eight lanes. Its state only counts, so each lane can jump to its own place.
#include "afterglow/core/random.hpp"

#include "widen/group.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

/// Arithmetic on 64 bits, in two lanes of 32.
class LongLanes {
public:
    struct Long {
        Value high = none;
        Value low = none;
    };

    LongLanes(ir::Function& function, ir::Builder& builder, Masks& masks)
        : function_(function), builder_(builder), masks_(masks) {}

    Value by(Opcode opcode, Value a, std::uint64_t b) {
        return builder_.emit(opcode, a,
                             function_.constant(Type::wide_integer, static_cast<std::uint32_t>(b)));
    }

    Long plus(Long a, Long b) {
        const Value low = builder_.emit(Opcode::add, a.low, b.low);
        // All bits, which is -1, where nothing is carried.
        const Value fits = masks_.compare(ir::Condition::below_equal, b.low, low).mask;
        const Value high = builder_.emit(Opcode::add, a.high, by(Opcode::add, b.high, 1));
        return {builder_.emit(Opcode::add, high, fits), low};
    }

    Long times(Long a, std::uint64_t factor) {
        const Value crossed = builder_.emit(Opcode::add, by(Opcode::multiply, a.low, factor >> 32),
                                            by(Opcode::multiply, a.high, factor));
        return {builder_.emit(Opcode::add, by(Opcode::multiply_high, a.low, factor), crossed),
                by(Opcode::multiply, a.low, factor)};
    }

    /// a ^ (a >> shift)
    Long folded(Long a, std::uint32_t shift) {
        const Value low = builder_.emit(Opcode::bit_or, by(Opcode::shift_down, a.low, shift),
                                        by(Opcode::shift_up, a.high, 32 - shift));
        return {builder_.emit(Opcode::bit_xor, a.high, by(Opcode::shift_down, a.high, shift)),
                builder_.emit(Opcode::bit_xor, a.low, low)};
    }

private:
    ir::Function& function_;
    ir::Builder& builder_;
    Masks& masks_;
};

} // namespace

Value GroupEmitter::draw(Value value) {
    const auto per_lane = static_cast<std::int32_t>(plan_.draws.size());
    const auto earlier = std::ranges::find(plan_.draws, value) - plan_.draws.begin();
    builder_.set(drawn_, builder_.emit(Opcode::multiply, count_of(mask_), integer(per_lane)));

    LongLanes longs(function_, builder_, masks_);
    const Value rank = mask_ == masks_.all()
                           ? lane_numbers_
                           : builder_.emit(Opcode::lanes_before, Type::wide_integer, {mask_});
    const Value steps =
        longs.by(Opcode::add, longs.by(Opcode::multiply, rank, per_lane), earlier + 1);
    const LongLanes::Long generator{builder_.emit(Opcode::generator, Type::wide_integer, {}, 1),
                                    builder_.emit(Opcode::generator, Type::wide_integer, {}, 0)};
    LongLanes::Long bits =
        longs.plus(generator, longs.times({masks_.nothing(), steps}, random_step));
    bits = longs.times(longs.folded(bits, 30), random_first_factor);
    bits = longs.times(longs.folded(bits, 27), random_second_factor);
    const Value top = builder_.emit(Opcode::to_number, Type::wide_number,
                                    {longs.by(Opcode::shift_down, bits.high, 8)});
    return builder_.emit(Opcode::multiply, top, spread(function_.number(0x1p-24F)));
}

} // namespace afterglow::vm::widen
