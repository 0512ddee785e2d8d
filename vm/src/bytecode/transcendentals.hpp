// What the scalar and the wide forms of the functions that SLEEF computes have in common.
//
// Native code calls both while the processor flushes subnormals, and the interpreter calls the
// scalar form while it does not, so each must give the same bits in either mode. For functions of
// one argument tests/backend/maths_test.cpp shows that by trying every float.
#pragma once

#include "afterglow/core/tiny_numbers.hpp"

#include <cmath>
#include <limits>

// X(operation, accuracy)
#define AFTERGLOW_FUNCTIONS_OF_ANGLES(X) X(sin, u35) X(cos, u35) X(tan, u10)
#define AFTERGLOW_EXPONENTIALS(X) X(exp, u10) X(exp2, u10)
#define AFTERGLOW_INVERSE_FUNCTIONS(X)                                                             \
    X(asin, u10) X(acos, u10) X(atan, u10) X(log, u10) X(log2, u10)

namespace afterglow::vm::bytecode {

/// SLEEF reduces some larger angles with subnormal digits of 1 / pi, which must not be flushed.
inline constexpr float huge_angle = 0x1p64F;

/// The cosine of an angle between this and 0 is defined as 1. SLEEF's builds disagree there, giving
/// 1 or the float below it, and every negative angle that decays to 0 passes through that range.
inline constexpr float slight_angle = -0x1.2d97c8p-22F;

/// pow(a, b), given exp2(b * log2(|a|)) in doubles. That is closer than SLEEF's pow for floats, and
/// several times as fast.
[[gnu::always_inline]] inline float signed_power(float a, float b, float size) {
    if (b == 2 || b == 0)
        return b == 2 ? ruled_product(a, a) : 1;
    size = std::abs(a) == 1 ? 1 : size;
    if (!(a < 0))
        return size;
    if (std::floor(b) != b)
        return std::numeric_limits<float>::quiet_NaN();
    return std::floor(b / 2) == b / 2 ? size : -size;
}

} // namespace afterglow::vm::bytecode
