// The game's random numbers: SplitMix64, whose whole state is one counter.
#pragma once

#include <cstdint>

namespace afterglow {

inline constexpr std::uint64_t random_step = 0x9e3779b97f4a7c15;
inline constexpr std::uint64_t random_first_factor = 0xbf58476d1ce4e5b9;
inline constexpr std::uint64_t random_second_factor = 0x94d049bb133111eb;

/// The next number, from 0 up to but not including 1, in steps of 2^-24.
inline float next_random(std::uint64_t& generator) {
    generator += random_step;
    std::uint64_t bits = generator;
    bits = (bits ^ (bits >> 30)) * random_first_factor;
    bits = (bits ^ (bits >> 27)) * random_second_factor;
    return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-24F;
}

} // namespace afterglow
