// The rule for tiny numbers: a result is rounded to 24 bits as if exponents had no lower limit, and
// is then a zero of its own sign if it is smaller than 2^-126. So a script never holds a subnormal
// number, and `v *= 0.9` ends at 0 instead of sticking at one that is slow to multiply.
//
// These functions apply the rule with nothing but IEEE 754 arithmetic, so they give the same bits
// on every processor. The flush-to-zero mode of x86 is defined by the same rule, and native code
// uses that instead. Arm's mode is not: it judges a result before rounding it.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

namespace afterglow {

inline constexpr float least_number = std::numeric_limits<float>::min();

/// Whether the rule may give something other than IEEE's `result`. That includes least_number
/// itself, which IEEE also reaches from further below, since its subnormals have fewer bits.
[[gnu::always_inline]] inline bool may_be_tiny(float result) {
    // Doubling drops the sign, and the subtraction takes 0 to the top.
    return std::bit_cast<std::uint32_t>(result) * 2 - 1 <
           std::bit_cast<std::uint32_t>(least_number) * 2;
}

/// The rule for what is a float already: one from a file, from the user or from a built-in.
[[gnu::always_inline]] inline float flush_tiny(float value) {
    constexpr std::uint32_t exponent = 0x7f800000;
    constexpr std::uint32_t sign = 0x80000000;
    const auto bits = std::bit_cast<std::uint32_t>(value);
    if ((bits & exponent) == 0) [[unlikely]]
        return std::bit_cast<float>(bits & sign);
    return value;
}

void flush_tiny(std::span<float> values);

/// The rule for a result that has been worked out in a double.
[[gnu::always_inline]] inline float round_to_number(double exact) {
    // Halfway between least_number and the 24-bit number below it. The tie goes up.
    constexpr double least_kept = 0x1.ffffffp-127;
    if (std::abs(exact) < least_kept) [[unlikely]]
        return static_cast<float>(exact * 0);
    return static_cast<float>(exact);
}

// The four operations under the rule. A tiny sum is exact, so it needs no second rounding.
[[gnu::always_inline]] inline float ruled_sum(float a, float b) {
    const float sum = a + b;
    if (may_be_tiny(sum)) [[unlikely]]
        return flush_tiny(sum);
    return sum;
}

[[gnu::always_inline]] inline float ruled_difference(float a, float b) {
    return ruled_sum(a, -b);
}

[[gnu::always_inline]] inline float ruled_product(float a, float b) {
    const float product = a * b;
    if (may_be_tiny(product)) [[unlikely]]
        return round_to_number(double{a} * b);
    return product;
}

[[gnu::always_inline]] inline float ruled_quotient(float a, float b) {
    const float quotient = a / b;
    if (may_be_tiny(quotient)) [[unlikely]]
        return round_to_number(double{a} / b);
    return quotient;
}

} // namespace afterglow
