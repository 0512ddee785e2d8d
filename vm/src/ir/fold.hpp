// Simplifies one instruction by looking at its operands. No rule changes a result by a bit.
#pragma once

#include "bytecode/operations.hpp"
#include "ir/function.hpp"

#include <optional>

namespace afterglow::vm::ir {

/// An operation of the bytecode that is one instruction on floats.
struct Arithmetic {
    bytecode::Op op;
    Opcode opcode;
    bool swaps = false; ///< The two take their operands in opposite orders.
};

inline constexpr auto arithmetic = std::to_array<Arithmetic>({
    {bytecode::Op::add, Opcode::add},
    {bytecode::Op::subtract, Opcode::subtract},
    {bytecode::Op::multiply, Opcode::multiply},
    {bytecode::Op::divide, Opcode::divide},
    {bytecode::Op::modulo, Opcode::modulo},
    {bytecode::Op::min, Opcode::min, true},
    {bytecode::Op::max, Opcode::max, true},
    {bytecode::Op::negate, Opcode::negate},
    {bytecode::Op::abs, Opcode::abs},
    {bytecode::Op::sqrt, Opcode::sqrt},
    {bytecode::Op::floor, Opcode::floor},
    {bytecode::Op::ceil, Opcode::ceil},
    {bytecode::Op::trunc, Opcode::trunc},
});

/// A value that exists and equals that of `instruction`, or else `none`, in which case the
/// instruction may have been rewritten. It must not be one of `function.values`.
Value fold(Function& function, Instruction& instruction);

struct FoldedCondition {
    std::optional<bool> known;
    bool inverted = false; ///< The instruction now tests the opposite of what it did.
};

/// For a branch, select or check.
FoldedCondition fold_condition(const Function& function, Instruction& instruction);

/// An integer as `base + offset`. The base of a constant is `none`.
struct Offset {
    Value base = none;
    std::int32_t offset = 0;
};
Offset split_offset(const Function& function, Value value);

} // namespace afterglow::vm::ir
