#include "expand/random.hpp"

#include "afterglow/core/random.hpp"

namespace afterglow::vm::expand {

using ir::Opcode;
using ir::Type;
using ir::Value;

Generator::Generator(const ir::Module& module, ir::Builder& builder)
    : region_(module.generator), builder_(builder) {}

Bits Generator::state_after(Value draws) {
    const Type type = builder_.function()[draws].type;
    const Bits ahead = product({builder_.function().constant(type, 0), draws}, random_step);
    const auto load = [&](Opcode opcode, Type loaded, std::int32_t cell) {
        return builder_.emit(opcode, loaded, {builder_.integer(cell)}, region_);
    };
    if (!ir::is_wide(type)) {
        const Value state = load(Opcode::load, Type::long_integer, 0);
        return {.whole = builder_.emit(Opcode::add, state, join(ahead.high, ahead.low))};
    }
    // The lower halves carry if their sum has wrapped, and so falls short of one of them.
    const Value low = builder_.emit(Opcode::add, load(Opcode::load_broadcast, type, 0), ahead.low);
    const Value high =
        builder_.emit(Opcode::add, load(Opcode::load_broadcast, type, 1), ahead.high);
    const Value shortfall = builder_.emit(Opcode::subtract, ahead.low,
                                          builder_.emit(Opcode::min_unsigned, low, ahead.low));
    const Value carry = builder_.by_constant(Opcode::min_unsigned, shortfall, 1);
    return {builder_.emit(Opcode::add, high, carry), low};
}

Value Generator::number_at(Bits state) {
    Bits bits = product(xorshift(state, 30), random_first_factor);
    bits = product(xorshift(bits, 27), random_second_factor);
    if (bits.whole != ir::none)
        bits.high = builder_.emit(Opcode::upper_half, Type::integer, {bits.whole});
    const Value top = builder_.by_constant(Opcode::shift_right_unsigned, bits.high, 8);
    const Type type = bits.whole != ir::none ? Type::number : Type::wide_number;
    return builder_.by_constant(Opcode::multiply, builder_.emit(Opcode::to_number, type, {top}),
                                std::bit_cast<std::uint32_t>(0x1p-24F));
}

void Generator::set_state(Bits state) {
    builder_.emit(Opcode::store, Type::nothing, {builder_.integer(0), state.whole}, region_);
}

Value Generator::join(Value high, Value low) {
    return builder_.emit(Opcode::join_halves, Type::long_integer, {high, low});
}

Bits Generator::product(Bits a, std::uint64_t factor) {
    const auto high = static_cast<std::int32_t>(factor >> 32);
    const auto low = static_cast<std::int32_t>(factor);
    if (a.whole != ir::none) {
        const Value constant = join(builder_.integer(high), builder_.integer(low));
        return {.whole = builder_.emit(Opcode::multiply, a.whole, constant)};
    }
    const Value carried = builder_.by_constant(Opcode::multiply_high, a.low, low);
    const Value first = builder_.by_constant(Opcode::multiply, a.low, high);
    const Value second = builder_.by_constant(Opcode::multiply, a.high, low);
    return {builder_.emit(Opcode::add, carried, builder_.emit(Opcode::add, first, second)),
            builder_.by_constant(Opcode::multiply, a.low, low)};
}

Bits Generator::xorshift(Bits a, std::int32_t shift) {
    if (a.whole != ir::none) {
        const Value shifted =
            builder_.emit(Opcode::shift_right_unsigned, a.whole, builder_.integer(shift));
        return {.whole = builder_.emit(Opcode::bit_xor, a.whole, shifted)};
    }
    const Value high = builder_.by_constant(Opcode::shift_right_unsigned, a.high, shift);
    const Value crossing = builder_.by_constant(Opcode::shift_left, a.high, 32 - shift);
    const Value staying = builder_.by_constant(Opcode::shift_right_unsigned, a.low, shift);
    const Value low = builder_.emit(Opcode::bit_or, crossing, staying);
    return {builder_.emit(Opcode::bit_xor, a.high, high),
            builder_.emit(Opcode::bit_xor, a.low, low)};
}

} // namespace afterglow::vm::expand
