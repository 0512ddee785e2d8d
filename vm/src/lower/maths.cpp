// The operations that only compute a number.
#include "bytecode/formulas.hpp"
#include "ir/fold.hpp"
#include "lower/lowering.hpp"

#include <algorithm>

namespace afterglow::vm::lower {

Value lower_maths(ir::Builder& builder, Op op, Value a, Value b, Value c) {
    ir::Function& function = builder.function();
    if (const auto same = std::ranges::find(ir::arithmetic, op, &ir::Arithmetic::op);
        same != ir::arithmetic.end()) {
        if (bytecode::operation(op).operands == 1)
            return builder.emit(same->opcode, Type::number, {a});
        return same->swaps ? builder.emit(same->opcode, b, a) : builder.emit(same->opcode, a, b);
    }
    const auto test = [&](Condition condition) {
        return builder.select(condition, a, b, function.number(1), function.number(0));
    };
    const auto bitwise = [&](Opcode opcode) {
        const Value left = builder.emit(Opcode::to_integer, Type::integer, {a});
        const Value right = builder.emit(Opcode::to_integer, Type::integer, {b});
        return builder.emit(Opcode::to_number, Type::number, {builder.emit(opcode, left, right)});
    };
    switch (op) {
    case Op::less:
        return test(Condition::less);
    case Op::less_equal:
        return test(Condition::less_equal);
    case Op::equal:
        return test(Condition::equal);
    case Op::not_equal:
        return test(Condition::not_equal);
    case Op::select:
        return builder.select(Condition::not_equal, a, function.number(0), b, c);
    case Op::bit_and:
        return bitwise(Opcode::bit_and);
    case Op::bit_or:
        return bitwise(Opcode::bit_or);
    case Op::bit_xor:
        return bitwise(Opcode::bit_xor);
    default:
        break;
    }
    if (op == Op::pow && b == function.number(2))
        return builder.emit(Opcode::multiply, a, a);
    const auto expanded = bytecode::apply_formula(
        op, a, b, c,
        [&](Op simpler, Value x, Value y, Value z) {
            return lower_maths(builder, simpler, x, y, z);
        },
        [&](float constant) { return function.number(constant); });
    if (expanded)
        return *expanded;
    std::vector<Value> operands{a, b, c};
    operands.resize(bytecode::operation(op).operands);
    return builder.emit(Opcode::maths, Type::number, std::move(operands),
                        static_cast<std::uint32_t>(op));
}

} // namespace afterglow::vm::lower
