#include "ir/fold.hpp"

#include "bytecode/evaluate.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::ir {
namespace {

template <typename Number>
bool holds(Condition condition, Number a, Number b) {
    switch (condition) {
    case Condition::less:
    case Condition::below:
        return a < b;
    case Condition::less_equal:
    case Condition::below_equal:
        return a <= b;
    case Condition::equal:
        return a == b;
    case Condition::not_equal:
        break;
    }
    return a != b;
}

bool holds_for(Condition condition, const Instruction& a, const Instruction& b) {
    if (!is_integer(a.type))
        return holds(condition, a.number(), b.number());
    return condition >= Condition::below ? holds(condition, a.immediate, b.immediate)
                                         : holds(condition, a.integer(), b.integer());
}

std::optional<float> constant_number(const Instruction& instruction, float a, float b, float c) {
    if (instruction.opcode == Opcode::maths)
        return bytecode::evaluate(static_cast<bytecode::Op>(instruction.immediate), a, b, c);
    if (instruction.opcode == Opcode::to_number)
        return static_cast<float>(std::bit_cast<std::int32_t>(a));
    const auto same = std::ranges::find(arithmetic, instruction.opcode, &Arithmetic::opcode);
    if (same == arithmetic.end())
        return std::nullopt;
    return same->swaps ? bytecode::evaluate(same->op, b, a) : bytecode::evaluate(same->op, a, b);
}

std::optional<std::uint32_t> constant_integer(Opcode opcode, std::uint32_t a, std::uint32_t b) {
    const auto signed_a = static_cast<std::int32_t>(a);
    const auto signed_b = static_cast<std::int32_t>(b);
    switch (opcode) {
    case Opcode::add:
        return a + b;
    case Opcode::subtract:
        return a - b;
    case Opcode::multiply:
        return a * b;
    case Opcode::divide:
        return a / b;
    case Opcode::modulo:
        return a % b;
    case Opcode::min:
        return std::min(signed_a, signed_b);
    case Opcode::max:
        return std::max(signed_a, signed_b);
    case Opcode::min_unsigned:
        return std::min(a, b);
    case Opcode::bit_and:
        return a & b;
    case Opcode::bit_or:
        return a | b;
    case Opcode::bit_xor:
        return a ^ b;
    case Opcode::count_bits:
        return std::popcount(a);
    case Opcode::shift_right:
        return signed_a >> b;
    case Opcode::multiply_high:
        return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
    case Opcode::to_bits:
        return a;
    case Opcode::to_integer:
        return bytecode::truncate_to_integer(std::bit_cast<float>(a));
    case Opcode::to_index:
        return bytecode::floor_to_integer(std::bit_cast<float>(a));
    default:
        return std::nullopt;
    }
}

Value fold_constants(Function& function, const Instruction& instruction) {
    std::array<std::uint32_t, 3> bits{};
    if (instruction.operands.size() > bits.size())
        return none;
    for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
        const Instruction& operand = function[instruction.operands[index]];
        if (!operand.is_constant())
            return none;
        bits[index] = operand.immediate;
    }
    if (instruction.opcode == Opcode::broadcast)
        return function.constant(instruction.type, bits[0]);
    if (is_integer(instruction.type)) {
        const auto result = constant_integer(instruction.opcode, bits[0], bits[1]);
        return result ? function.constant(instruction.type, *result) : none;
    }
    const auto [a, b, c] = std::bit_cast<std::array<float, 3>>(bits);
    const auto result = constant_number(instruction, a, b, c);
    return result ? function.constant(instruction.type, std::bit_cast<std::uint32_t>(*result))
                  : none;
}

Value fold_integer_by_constant(Function& function, Instruction& instruction) {
    std::vector<Value>& operands = instruction.operands;
    const std::uint32_t b = function[operands[1]].immediate;
    constexpr std::uint32_t all_bits = 0xffffffff;
    switch (instruction.opcode) {
    case Opcode::add:
    case Opcode::subtract: {
        const Offset inner = split_offset(function, operands[0]);
        const std::uint32_t sum =
            static_cast<std::uint32_t>(inner.offset) + (instruction.opcode == Opcode::add ? b : -b);
        instruction.opcode = Opcode::add;
        operands = {inner.base, function.constant(instruction.type, sum)};
        return sum == 0 ? inner.base : none;
    }
    case Opcode::multiply:
    case Opcode::divide:
        return b == 1 ? operands[0] : b == 0 ? operands[1] : none;
    case Opcode::bit_and:
        return b == all_bits ? operands[0] : b == 0 ? operands[1] : none;
    case Opcode::bit_or:
        return b == 0 ? operands[0] : b == all_bits ? operands[1] : none;
    case Opcode::shift_right:
        return b == 0 ? operands[0] : none;
    default:
        return none;
    }
}

Value fold_number_by_constant(Function& function, Instruction& instruction) {
    const std::uint32_t bits = function[instruction.operands[1]].immediate;
    const auto b = std::bit_cast<float>(bits);
    const bool scales =
        instruction.opcode == Opcode::multiply || instruction.opcode == Opcode::divide;
    if ((scales && b == 1) || (instruction.opcode == Opcode::subtract && bits == 0))
        return instruction.operands[0];
    constexpr std::uint32_t fraction_bits = 0x7fffff;
    if (instruction.opcode == Opcode::divide && (bits & fraction_bits) == 0 && std::isnormal(b) &&
        std::isnormal(1 / b)) {
        instruction.opcode = Opcode::multiply;
        instruction.operands[1] =
            function.constant(instruction.type, std::bit_cast<std::uint32_t>(1 / b));
    }
    return none;
}

Value fold_select(const Function& function, Instruction& select) {
    const FoldedCondition folded = fold_condition(function, select);
    std::vector<Value>& operands = select.operands;
    if (folded.inverted)
        std::swap(operands[2], operands[3]);
    if (folded.known || operands[2] == operands[3])
        return operands[folded.known.value_or(true) ? 2 : 3];
    if (select.condition == Condition::less && operands[0] == operands[2] &&
        operands[1] == operands[3]) {
        select.opcode = Opcode::min;
        operands.resize(2);
    } else if (select.condition == Condition::less && operands[0] == operands[3] &&
               operands[1] == operands[2]) {
        select.opcode = Opcode::max;
        operands = {operands[1], operands[0]};
    }
    return none;
}

} // namespace

Offset split_offset(const Function& function, Value value) {
    const Instruction& sum = function[value];
    if (sum.is_constant())
        return {none, sum.integer()};
    if (sum.opcode == Opcode::add && function[sum.operands[1]].is_constant())
        return {sum.operands[0], function[sum.operands[1]].integer()};
    return {value, 0};
}

FoldedCondition fold_condition(const Function& function, Instruction& instruction) {
    std::vector<Value>& operands = instruction.operands;
    const Instruction& a = function[operands[0]];
    const Instruction& b = function[operands[1]];
    if (a.is_constant() && b.is_constant())
        return {.known = holds_for(instruction.condition, a, b)};
    if (is_integer(a.type) && instruction.condition < Condition::below) {
        // Signed comparisons are only ever of sums too small to wrap, so x + 1 < x + 2 holds.
        const Offset left = split_offset(function, operands[0]);
        const Offset right = split_offset(function, operands[1]);
        if (left.base == right.base)
            return {.known = holds(instruction.condition, left.offset, right.offset)};
    }
    // `(x < y ? 1 : 0) != 0` is `x < y`.
    if (instruction.opcode != Opcode::check && a.opcode == Opcode::select && b.is_constant() &&
        function[a.operands[2]].is_constant() && function[a.operands[3]].is_constant()) {
        const bool if_true = holds_for(instruction.condition, function[a.operands[2]], b);
        if (if_true == holds_for(instruction.condition, function[a.operands[3]], b))
            return {.known = if_true};
        instruction.condition = a.condition;
        std::copy_n(a.operands.begin(), 2, operands.begin());
        return {.inverted = !if_true};
    }
    return {};
}

Value fold(Function& function, Instruction& instruction) {
    if (behaviour(instruction.opcode) != Behaviour::pure || instruction.opcode == Opcode::ask)
        return none;
    if (instruction.opcode == Opcode::select)
        return fold_select(function, instruction);
    if (const Value known = fold_constants(function, instruction); known != none)
        return known;
    std::vector<Value>& operands = instruction.operands;
    if (commutes(instruction.opcode) && !function[operands[1]].is_constant() &&
        (function[operands[0]].is_constant() || operands[0] > operands[1]))
        std::swap(operands[0], operands[1]);
    const Instruction& a = function[operands[0]];
    if (operands.size() == 2 && function[operands[1]].is_constant()) {
        return is_integer(instruction.type) ? fold_integer_by_constant(function, instruction)
                                            : fold_number_by_constant(function, instruction);
    }
    if (a.opcode == Opcode::floor && instruction.opcode == Opcode::floor)
        return operands[0];
    if (a.opcode == Opcode::floor &&
        (instruction.opcode == Opcode::to_index || instruction.opcode == Opcode::to_integer)) {
        instruction.opcode = Opcode::to_index;
        operands[0] = a.operands[0];
    }
    return none;
}

} // namespace afterglow::vm::ir
