// The maths operations that are made of simpler ones. Each formula is written once, and is applied
// to numbers by `evaluate` and to values of the IR by the lowering.
#pragma once

#include "bytecode/operations.hpp"

#include <optional>

namespace afterglow::vm::bytecode {

/// `op` in terms of `apply(op, a, b, c)` and `constant(float)`, or nothing if it has no formula.
template <typename Number, typename Apply, typename Constant>
std::optional<Number> apply_formula(Op op, Number a, Number b, Number c, Apply apply,
                                    Constant constant) {
    const auto unary = [&](Op simpler, Number x) { return apply(simpler, x, x, x); };
    const auto binary = [&](Op simpler, Number x, Number y) { return apply(simpler, x, y, y); };
    const auto add = [&](Number x, Number y) { return binary(Op::add, x, y); };
    const auto subtract = [&](Number x, Number y) { return binary(Op::subtract, x, y); };
    const auto multiply = [&](Number x, Number y) { return binary(Op::multiply, x, y); };
    switch (op) {
    case Op::greater:
        return binary(Op::less, b, a);
    case Op::greater_equal:
        return binary(Op::less_equal, b, a);
    case Op::logical_not:
        return binary(Op::equal, a, constant(0));
    case Op::sign:
        return subtract(binary(Op::less, constant(0), a), binary(Op::less, a, constant(0)));
    case Op::round: {
        // With a whole half, the float just under 0.5 would round up.
        constexpr float nearly_half = 0x1.fffffep-2F;
        const Number negative = binary(Op::less, a, constant(0));
        return unary(Op::trunc, add(a, apply(Op::select, negative, constant(-nearly_half),
                                             constant(nearly_half))));
    }
    case Op::fract:
        return subtract(a, unary(Op::floor, a));
    case Op::clamp:
        return binary(Op::min, binary(Op::max, a, b), c);
    case Op::mix:
        return add(multiply(a, subtract(constant(1), c)), multiply(b, c));
    case Op::step:
        return apply(Op::select, binary(Op::less, b, a), constant(0), constant(1));
    case Op::smoothstep: {
        const Number share = binary(Op::divide, subtract(c, a), subtract(b, a));
        const Number t = apply(Op::clamp, share, constant(0), constant(1));
        return multiply(multiply(t, t), subtract(constant(3), multiply(constant(2), t)));
    }
    case Op::wrap: {
        // Rounding may carry the sum up to `c`, and must not change what is in range already.
        const Number sum = add(b, binary(Op::modulo, subtract(a, b), subtract(c, b)));
        const Number wrapped = apply(Op::select, binary(Op::less_equal, c, sum), b, sum);
        return apply(Op::select, binary(Op::less, a, b), wrapped,
                     apply(Op::select, binary(Op::less, a, c), a, wrapped));
    }
    case Op::length2:
        return unary(Op::sqrt, add(multiply(a, a), multiply(b, b)));
    case Op::length3:
        return unary(Op::sqrt, add(add(multiply(a, a), multiply(b, b)), multiply(c, c)));
    default:
        return std::nullopt;
    }
}

} // namespace afterglow::vm::bytecode
