// The operations that SLEEF computes. Its `cinz` family gives the same bits on every processor and
// at every width, so the scalar and the wide function are both named from one line here.
#pragma once

#include <cmath>
#include <limits>

// X(operation, accuracy)
#define AFTERGLOW_UNARY_TRANSCENDENTALS(X)                                                         \
    X(sin, u35)                                                                                    \
    X(cos, u35)                                                                                    \
    X(tan, u10)                                                                                    \
    X(asin, u10)                                                                                   \
    X(acos, u10)                                                                                   \
    X(atan, u10)                                                                                   \
    X(exp, u10)                                                                                    \
    X(exp2, u10)                                                                                   \
    X(log, u10)                                                                                    \
    X(log2, u10)

#define AFTERGLOW_BINARY_TRANSCENDENTALS(X) X(atan2, u35)

namespace afterglow::vm::bytecode {

/// pow(a, b), given exp2(b * log2(|a|)) in doubles. That is closer than SLEEF's pow for floats, and
/// several times as fast.
[[gnu::always_inline]] inline float signed_power(float a, float b, float size) {
    if (b == 2 || b == 0) {
        return b == 2 ? a * a : 1;
    }
    size = std::abs(a) == 1 ? 1 : size;
    if (!(a < 0)) {
        return size;
    }
    if (std::floor(b) != b) {
        return std::numeric_limits<float>::quiet_NaN();
    }
    return std::floor(b / 2) == b / 2 ? size : -size;
}

} // namespace afterglow::vm::bytecode
