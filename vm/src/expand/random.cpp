#include "expand/random.hpp"

#include "afterglow/core/random.hpp"

namespace afterglow::vm::expand {

using ir::Opcode;
using ir::Type;
using ir::Value;

Generator::Generator(const ir::Module& module, ir::Builder& builder)
    : region_(module.generator), builder_(builder) {}

Halves Generator::state_after(Value draws) {
    const Type type = builder_.function()[draws].type;
    const auto load = [&](std::int32_t cell) {
        return builder_.emit(ir::is_wide(type) ? Opcode::load_broadcast : Opcode::load, type,
                             {builder_.integer(cell)}, region_);
    };
    const Halves state{.high = load(1), .low = load(0)};
    return sum(state, product({builder_.function().constant(type, 0), draws}, random_step));
}

Value Generator::number_at(Halves state) {
    Halves bits = product(xorshift(state, 30), random_first_factor);
    bits = product(xorshift(bits, 27), random_second_factor);
    const Value top = builder_.by_constant(Opcode::shift_right_unsigned, bits.high, 8);
    const Type type = ir::is_wide(builder_.function()[top].type) ? Type::wide_number : Type::number;
    return builder_.by_constant(Opcode::multiply, builder_.emit(Opcode::to_number, type, {top}),
                                std::bit_cast<std::uint32_t>(0x1p-24F));
}

void Generator::set_state(Halves state) {
    builder_.emit(Opcode::store, Type::nothing, {builder_.integer(0), state.low}, region_);
    builder_.emit(Opcode::store, Type::nothing, {builder_.integer(1), state.high}, region_);
}

// The lower halves carry if their sum has wrapped, and so falls short of one of them.
Halves Generator::sum(Halves a, Halves b) {
    const Value low = builder_.emit(Opcode::add, a.low, b.low);
    const Value shortfall =
        builder_.emit(Opcode::subtract, b.low, builder_.emit(Opcode::min_unsigned, low, b.low));
    const Value carry = builder_.by_constant(Opcode::min_unsigned, shortfall, 1);
    return {builder_.emit(Opcode::add, builder_.emit(Opcode::add, a.high, b.high), carry), low};
}

Halves Generator::product(Halves a, std::uint64_t factor) {
    const auto high = static_cast<std::uint32_t>(factor >> 32);
    const auto low = static_cast<std::uint32_t>(factor);
    const Value carried = builder_.by_constant(Opcode::multiply_high, a.low, low);
    const Value first = builder_.by_constant(Opcode::multiply, a.low, high);
    const Value second = builder_.by_constant(Opcode::multiply, a.high, low);
    return {builder_.emit(Opcode::add, carried, builder_.emit(Opcode::add, first, second)),
            builder_.by_constant(Opcode::multiply, a.low, low)};
}

Halves Generator::xorshift(Halves a, std::uint32_t shift) {
    const Value high = builder_.by_constant(Opcode::shift_right_unsigned, a.high, shift);
    const Value crossing = builder_.by_constant(Opcode::shift_left, a.high, 32 - shift);
    const Value staying = builder_.by_constant(Opcode::shift_right_unsigned, a.low, shift);
    const Value low = builder_.emit(Opcode::bit_or, crossing, staying);
    return {builder_.emit(Opcode::bit_xor, a.high, high),
            builder_.emit(Opcode::bit_xor, a.low, low)};
}

} // namespace afterglow::vm::expand
