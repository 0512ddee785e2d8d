#include "expand/expand.hpp"

#include "bytecode/operations.hpp"
#include "expand/random.hpp"
#include "ir/ssa.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::expand {
namespace {

using namespace ir;

bool needs_expansion(const Instruction& instruction) {
    return instruction.opcode == Opcode::random || instruction.opcode == Opcode::modulo ||
           (instruction.opcode == Opcode::divide && is_integer(instruction.type));
}

/// Multiplies by the reciprocal as a fixed-point number. That is rounded up, and has enough bits
/// for its error never to reach the next whole quotient.
Value integer_quotient(Builder& builder, Value dividend, std::uint32_t divisor) {
    constexpr int dividend_bits = 26;
    const auto divisor_bits = static_cast<int>(std::bit_width(divisor - 1));
    if (std::has_single_bit(divisor))
        return builder.by_constant(Opcode::shift_right, dividend, divisor_bits);
    const int shift = std::max(32, dividend_bits + divisor_bits);
    const std::uint64_t reciprocal = (std::uint64_t{1} << shift) / divisor + 1;
    const Value high = builder.by_constant(Opcode::multiply_high, dividend,
                                           static_cast<std::uint32_t>(reciprocal));
    return builder.by_constant(Opcode::shift_right, high, shift - 32);
}

Value integer_division(Builder& builder, const Instruction& division) {
    const Value dividend = division.operands[0];
    const std::uint32_t divisor = builder.function()[division.operands[1]].immediate;
    const Value quotient = integer_quotient(builder, dividend, divisor);
    if (division.opcode == Opcode::divide)
        return quotient;
    return builder.emit(Opcode::subtract, dividend,
                        builder.by_constant(Opcode::multiply, quotient, divisor));
}

Value call_modulo(Builder& builder, const Instruction& modulo) {
    std::vector<Value> operands = modulo.operands;
    if (is_wide(modulo.type))
        operands.back() = builder.integer((1 << lanes) - 1);
    return builder.emit(Opcode::maths, modulo.type, std::move(operands),
                        static_cast<std::uint32_t>(bytecode::Op::modulo));
}

/// About a / b. A constant's reciprocal is rounded up, so no whole quotient comes out under.
Value estimate_quotient(Builder& builder, Value a, Value b) {
    if (!builder.function()[b].is_constant())
        return builder.emit(Opcode::divide, a, b);
    const double exact = 1.0 / builder.function()[b].number();
    const auto nearest = static_cast<float>(exact);
    return builder.by_constant(Opcode::multiply, a,
                               std::bit_cast<std::uint32_t>(nearest) + (nearest < exact ? 1 : 0));
}

// Whatever the whole number q is, a - q * b is rounded only once. So if it lies from +0 up to b, it
// is the answer, and q = floor(a / b) nearly always makes it so. The rare case calls the function.
// Positive floats are in the order of their bits, so one unsigned comparison makes the test. It
// also turns away -0, NaN, and every b that is not positive.
Value float_modulo(Builder& builder, const Instruction& modulo) {
    const Value a = modulo.operands[0];
    const Value b = modulo.operands[1];
    const Type bits = is_wide(modulo.type) ? Type::wide_integer : Type::integer;
    const Value whole =
        builder.emit(Opcode::floor, modulo.type, {estimate_quotient(builder, a, b)});
    const Value rest = builder.emit(Opcode::subtract_product, modulo.type, {a, whole, b});
    const Value rest_bits = builder.emit(Opcode::to_bits, bits, {rest});
    const Value limit =
        builder.by_constant(Opcode::max, builder.emit(Opcode::to_bits, bits, {b}), 0);

    Label wrong;
    if (is_wide(modulo.type)) {
        const Value least = builder.emit(Opcode::min_unsigned, rest_bits, limit);
        const Value too_large = builder.emit({.opcode = Opcode::compare,
                                              .type = bits,
                                              .condition = Condition::equal,
                                              .operands = {least, limit}});
        const Value failed = builder.emit(Opcode::bit_and, too_large, modulo.operands[2]);
        builder.expect(Condition::equal, builder.emit(Opcode::lane_bits, Type::integer, {failed}),
                       builder.integer(0), wrong);
    } else {
        builder.expect(Condition::below, rest_bits, limit, wrong);
    }
    return builder.or_else(rest, wrong, [&] { return call_modulo(builder, modulo); });
}

Value draw(const Module& module, Builder& builder) {
    Generator generator(module, builder);
    const Bits state = generator.state_after(builder.integer(1));
    generator.set_state(state);
    return generator.number_at(state);
}

} // namespace

void expand_operations(const Module& module, Function& function, bool has_subtract_product) {
    if (std::ranges::none_of(function.values, needs_expansion))
        return;
    Builder builder(function, function.order);
    const auto expansion = [&](const Instruction& instruction) {
        if (instruction.opcode == Opcode::random)
            return draw(module, builder);
        if (is_integer(instruction.type))
            return integer_division(builder, instruction);
        return has_subtract_product ? float_modulo(builder, instruction)
                                    : call_modulo(builder, instruction);
    };
    // Each block is written afresh, and becomes several if an expansion branches. Meanwhile a
    // spare block keeps its edges, which then go to the last of them.
    const BlockId spare = function.add_block();
    for (const BlockId block : std::exchange(function.order, {})) {
        function.move_successors(block, spare);
        function.blocks[block].begun = false;
        builder.begin(block);
        for (const Value value : std::exchange(function.blocks[block].code, {})) {
            if (needs_expansion(function[value])) {
                function.resolve_operands(value);
                function.replace(value, expansion(Instruction(function[value])));
            } else {
                function[value].block = builder.block();
                function.blocks[builder.block()].code.push_back(value);
            }
        }
        function.move_successors(spare, builder.block());
    }
    sweep(function);
}

} // namespace afterglow::vm::expand
