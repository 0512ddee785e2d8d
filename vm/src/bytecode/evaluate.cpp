#include "bytecode/evaluate.hpp"

#include "afterglow/core/float_mode.hpp"
#include "afterglow/core/scalar_sleef.hpp"
#include "bytecode/formulas.hpp"
#include "bytecode/noise.hpp"
#include "bytecode/transcendentals.hpp"

#include <cassert>
#include <cmath>

namespace afterglow::vm::bytecode {
namespace {

[[gnu::cold, gnu::noinline]] float of_huge_angle(float (*function)(float), float angle) {
    const TickFloatMode mode;
    // SLEEF's functions are declared const, which would let a call leave the mode's scope.
    float (*const volatile opaque)(float) = function;
    return opaque(angle);
}

bool is_slight(float angle) {
    // `slight_angle < angle <= -0` in one test, since a branch on an angle's sign cannot be
    // predicted. As unsigned bits, positive floats are in order and below all negative ones.
    return std::bit_cast<std::uint32_t>(-angle) < std::bit_cast<std::uint32_t>(-slight_angle);
}

float of_angle(float (*function)(float), float angle) {
    return std::abs(angle) < huge_angle ? function(angle) : of_huge_angle(function, angle);
}

float angle_of(float y, float x, float) {
    const float angle = AFTERGLOW_SLEEF_FLOAT(atan2, u35, y, x);
    // So small an angle is its own tangent.
    return may_be_tiny(angle) ? ruled_quotient(y, x) : angle;
}

float power(float a, float b, float) {
    const double exponent = b * AFTERGLOW_SLEEF_DOUBLE(log2, u35, double{std::abs(a)});
    return signed_power(a, b, round_to_number(AFTERGLOW_SLEEF_DOUBLE(exp2, u35, exponent)));
}

/// Noise with the rule for tiny numbers applied, which is slow and seldom matters. A tiny term is
/// rounded away by any that is 2^25 times as large. After the four blends at most, it can therefore
/// show only in a result below 2^-22, and only such a result is worked out again by the rule.
template <typename... Coordinates>
float ruled_noise(Coordinates... coordinates) {
    const float value = noise<PlainArithmetic>(coordinates...);
    return value >= 0x1p-20F ? value : noise<RuledArithmetic>(coordinates...);
}

} // namespace

float modulo(float a, float b) {
    // In doubles the remainder is exact, and rounding its sum with b twice is as good as once.
    const double dividend = a;
    const double divisor = b;
    const double quotient = dividend / divisor;
    double rest = dividend;
    if (!(std::abs(quotient) < 0x1p28))
        rest = std::fmod(dividend, divisor);
    else if (const auto whole = static_cast<std::int32_t>(quotient); whole != 0)
        rest -= whole * divisor;
    if (rest == 0)
        return std::copysign(0.0F, b);
    if ((rest < 0) == (divisor < 0))
        return round_to_number(rest);
    const float sum = round_to_number(rest + divisor);
    if (sum != b || std::isinf(b))
        return sum;
    const float under = std::nextafter(b, 0.0F);
    return std::isnormal(under) ? under : std::copysign(0.0F, b);
}

MathsFunction maths_function(Op op) {
    switch (op) {
#define AFTERGLOW_OF_ANGLE(name, accuracy)                                                         \
    case Op::name:                                                                                 \
        return [](float a, float, float) {                                                         \
            if (Op::name == Op::cos && is_slight(a))                                               \
                return 1.0F;                                                                       \
            return of_angle([](float x) { return AFTERGLOW_SLEEF_FLOAT(name, accuracy, x); }, a);  \
        };
#define AFTERGLOW_EXPONENTIAL(name, accuracy)                                                      \
    case Op::name:                                                                                 \
        return [](float a, float, float) {                                                         \
            return flush_tiny(AFTERGLOW_SLEEF_FLOAT(name, accuracy, a));                           \
        };
// These round nothing to a whole number, so `purec` is right for them everywhere.
#define AFTERGLOW_INVERSE(name, accuracy)                                                          \
    case Op::name:                                                                                 \
        return [](float a, float, float) { return Sleef_cinz_##name##f1_##accuracy##purec(a); };
        AFTERGLOW_FUNCTIONS_OF_ANGLES(AFTERGLOW_OF_ANGLE)
        AFTERGLOW_EXPONENTIALS(AFTERGLOW_EXPONENTIAL)
        AFTERGLOW_INVERSE_FUNCTIONS(AFTERGLOW_INVERSE)
#undef AFTERGLOW_OF_ANGLE
#undef AFTERGLOW_EXPONENTIAL
#undef AFTERGLOW_INVERSE
    case Op::atan2:
        return angle_of;
    case Op::pow:
        return power;
    case Op::modulo:
        return [](float a, float b, float) { return modulo(a, b); };
    case Op::noise2:
        return [](float a, float b, float) { return ruled_noise(a, b); };
    case Op::noise3:
        return [](float a, float b, float c) { return ruled_noise(a, b, c); };
    default:
        return nullptr;
    }
}

float evaluate(Op op, float a, float b, float c) {
    switch (op) {
    case Op::add:
        return ruled_sum(a, b);
    case Op::subtract:
        return ruled_difference(a, b);
    case Op::multiply:
        return ruled_product(a, b);
    case Op::divide:
        return ruled_quotient(a, b);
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
    if (const MathsFunction function = maths_function(op))
        return function(a, b, c);
    const auto result = apply_formula(op, a, b, c, evaluate, [](float value) { return value; });
    assert(result && "not a maths operation");
    return result.value_or(0);
}

} // namespace afterglow::vm::bytecode
