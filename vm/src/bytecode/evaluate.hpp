// What each operation of OpKind::maths means. Constant folding, the interpreter and native code all
// answer to this, bit for bit, but for which NaN they give. Call it under a TickFloatMode.
#pragma once

#include "bytecode/operations.hpp"

#include <cstdint>

namespace afterglow::vm::bytecode {

float evaluate(Op op, float a, float b = 0, float c = 0);

using MathsFunction = float (*)(float a, float b, float c);
/// The function behind an operation that is too long to write in line, or null for the others.
MathsFunction maths_function(Op op);

float modulo(float a, float b);

/// Towards 0. NaN and what does not fit give -2^31, as the processor's conversion does.
inline std::int32_t truncate_to_integer(float value) {
    return value >= -0x1p31F && value < 0x1p31F ? static_cast<std::int32_t>(value) : INT32_MIN;
}

/// Likewise, but downwards.
inline std::int32_t floor_to_integer(float value) {
    if (value >= 0 && value < 0x1p31F) [[likely]]
        return static_cast<std::int32_t>(value);
    const std::int32_t whole = truncate_to_integer(value);
    return whole != INT32_MIN && static_cast<float>(whole) > value ? whole - 1 : whole;
}

} // namespace afterglow::vm::bytecode
