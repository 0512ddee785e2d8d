// Value noise from 0 to 1. It has no branches, so that a loop over eight lanes compiles to vectors.
#pragma once

#include "afterglow/core/tiny_numbers.hpp"

#include <bit>
#include <cstdint>

namespace afterglow::vm::bytecode {

/// For when the processor flushes tiny numbers itself. RuledArithmetic does it in software.
struct PlainArithmetic {
    [[gnu::always_inline]] static float sum(float a, float b) { return a + b; }
    [[gnu::always_inline]] static float product(float a, float b) { return a * b; }
};

struct RuledArithmetic {
    static float sum(float a, float b) { return ruled_sum(a, b); }
    static float product(float a, float b) { return ruled_product(a, b); }
};

/// One coordinate: the hashes of the lattice lines on either side, and the blend between them.
struct NoiseAxis {
    std::uint32_t low;
    std::uint32_t high;
    float blend;
};

template <typename Arithmetic>
[[gnu::always_inline]] inline NoiseAxis noise_axis(float coordinate, std::uint32_t factor) {
    // NaN and coordinates too large for an integer count as 0.
    const auto bits = std::bit_cast<std::int32_t>(coordinate);
    const bool fits = (bits & INT32_MAX) < std::bit_cast<std::int32_t>(0x1p30F);
    const auto x = std::bit_cast<float>(bits & -static_cast<std::int32_t>(fits));
    const auto whole = static_cast<std::int32_t>(x);
    const std::int32_t line = whole - static_cast<std::int32_t>(static_cast<float>(whole) > x);
    const float t = x - static_cast<float>(line);
    const std::uint32_t low = static_cast<std::uint32_t>(line) * factor;
    return {low, low + factor, Arithmetic::product(t, t) * (3 - 2 * t)};
}

[[gnu::always_inline]] inline float noise_corner(std::uint32_t hash) {
    hash += 0x3c6ef372;
    hash = (hash ^ (hash >> 15)) * 0x85ebca77;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae3d;
    return static_cast<float>(static_cast<std::int32_t>(hash >> 8)) * 0x1p-24F;
}

template <typename Arithmetic>
[[gnu::always_inline]] inline float noise_blend(float low, float high, float blend) {
    return Arithmetic::sum(low, Arithmetic::product(Arithmetic::sum(high, -low), blend));
}

template <typename Arithmetic>
[[gnu::always_inline]] inline float noise_layer(float x, float y, std::uint32_t layer) {
    const NoiseAxis across = noise_axis<Arithmetic>(x, 0x9e3779b1);
    const NoiseAxis up = noise_axis<Arithmetic>(y, 0x27d4eb2f);
    const float low =
        noise_blend<Arithmetic>(noise_corner(layer + up.low + across.low),
                                noise_corner(layer + up.low + across.high), across.blend);
    const float high =
        noise_blend<Arithmetic>(noise_corner(layer + up.high + across.low),
                                noise_corner(layer + up.high + across.high), across.blend);
    return noise_blend<Arithmetic>(low, high, up.blend);
}

template <typename Arithmetic>
[[gnu::always_inline]] inline float noise(float x, float y) {
    return noise_layer<Arithmetic>(x, y, 0);
}

template <typename Arithmetic>
[[gnu::always_inline]] inline float noise(float x, float y, float z) {
    const NoiseAxis deep = noise_axis<Arithmetic>(z, 0x165667b1);
    return noise_blend<Arithmetic>(noise_layer<Arithmetic>(x, y, deep.low),
                                   noise_layer<Arithmetic>(x, y, deep.high), deep.blend);
}

} // namespace afterglow::vm::bytecode
