#include "bytecode/evaluate.hpp"

#include "bytecode/formulas.hpp"
#include "bytecode/noise.hpp"
#include "bytecode/transcendentals.hpp"

#include <sleef.h>

#include <cassert>
#include <cmath>

namespace afterglow::vm::bytecode {

float modulo(float a, float b) {
    // In doubles the remainder is exact, and rounding its sum with b twice is as good as once.
    const double dividend = a;
    const double divisor = b;
    const double quotient = dividend / divisor;
    double rest = dividend;
    if (!(std::abs(quotient) < 0x1p28)) {
        rest = std::fmod(dividend, divisor);
    } else if (const auto whole = static_cast<std::int32_t>(quotient); whole != 0) {
        rest -= whole * divisor;
    }
    if (rest == 0) {
        return std::copysign(0.0F, b);
    }
    if ((rest < 0) == (divisor < 0)) {
        return static_cast<float>(rest);
    }
    const auto sum = static_cast<float>(rest + divisor);
    if (sum != b || std::isinf(b)) {
        return sum;
    }
    const float under = std::nextafter(b, 0.0F);
    return std::isnormal(under) ? under : std::copysign(0.0F, b);
}

MathsFunction maths_function(Op op) {
    switch (op) {
#define AFTERGLOW_UNARY(name, accuracy)                                                            \
    case Op::name:                                                                                 \
        return [](float a, float, float) { return Sleef_cinz_##name##f1_##accuracy##purec(a); };
#define AFTERGLOW_BINARY(name, accuracy)                                                           \
    case Op::name:                                                                                 \
        return                                                                                     \
            [](float a, float b, float) { return Sleef_cinz_##name##f1_##accuracy##purec(a, b); };
        AFTERGLOW_UNARY_TRANSCENDENTALS(AFTERGLOW_UNARY)
        AFTERGLOW_BINARY_TRANSCENDENTALS(AFTERGLOW_BINARY)
#undef AFTERGLOW_UNARY
#undef AFTERGLOW_BINARY
    case Op::pow:
        return [](float a, float b, float) {
            const double exponent = b * Sleef_cinz_log2d1_u35purec(std::abs(a));
            return signed_power(a, b, static_cast<float>(Sleef_cinz_exp2d1_u35purec(exponent)));
        };
    case Op::modulo:
        return [](float a, float b, float) { return modulo(a, b); };
    case Op::noise2:
        return [](float a, float b, float) { return noise(a, b); };
    case Op::noise3:
        return [](float a, float b, float c) { return noise(a, b, c); };
    default:
        return nullptr;
    }
}

float evaluate(Op op, float a, float b, float c) {
    switch (op) {
    case Op::add:
        return a + b;
    case Op::subtract:
        return a - b;
    case Op::multiply:
        return a * b;
    case Op::divide:
        return a / b;
    case Op::negate:
        return -a;
    case Op::less:
        return a < b ? 1 : 0;
    case Op::less_equal:
        return a <= b ? 1 : 0;
    case Op::equal:
        return a == b ? 1 : 0;
    case Op::not_equal:
        return a != b ? 1 : 0;
    case Op::logical_and:
        return a != 0 && b != 0 ? 1 : 0;
    case Op::logical_or:
        return a != 0 || b != 0 ? 1 : 0;
    case Op::select:
        return a != 0 ? b : c;
    case Op::abs:
        return std::abs(a);
    case Op::floor:
        return std::floor(a);
    case Op::ceil:
        return std::ceil(a);
    case Op::trunc:
        return std::trunc(a);
    case Op::sqrt:
        return std::sqrt(a);
    case Op::min:
        return b < a ? b : a;
    case Op::max:
        return a < b ? b : a;
    case Op::bit_and:
        return static_cast<float>(truncate_to_integer(a) & truncate_to_integer(b));
    case Op::bit_or:
        return static_cast<float>(truncate_to_integer(a) | truncate_to_integer(b));
    case Op::bit_xor:
        return static_cast<float>(truncate_to_integer(a) ^ truncate_to_integer(b));
    default:
        break;
    }
    if (const MathsFunction function = maths_function(op)) {
        return function(a, b, c);
    }
    const auto result = apply_formula(op, a, b, c, evaluate, [](float value) { return value; });
    assert(result && "not a maths operation");
    return result.value_or(0);
}

} // namespace afterglow::vm::bytecode
