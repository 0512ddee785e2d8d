// Four floats at a time, in the vector types that g++ and clang offer on every processor.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace afterglow::geometry {

using Lanes = float __attribute__((vector_size(16)));
using WholeLanes = std::int32_t __attribute__((vector_size(16)));
using LaneMask = WholeLanes; ///< What comparing gives: all ones or all zeros in each lane.

template <typename Vector = Lanes>
Vector load_lanes(const void* source) {
    Vector lanes;
    std::memcpy(&lanes, source, sizeof lanes);
    return lanes;
}

template <typename Vector>
void store_lanes(void* target, Vector lanes) {
    std::memcpy(target, &lanes, sizeof lanes);
}

inline Lanes all_lanes(float value) {
    return Lanes{value, value, value, value};
}

/// Gives `second` where either is NaN, as `greater` does.
inline Lanes lesser(Lanes first, Lanes second) {
#ifdef __SSE__
    return _mm_min_ps(first, second);
#else
    return first < second ? first : second;
#endif
}

inline Lanes greater(Lanes first, Lanes second) {
#ifdef __SSE__
    return _mm_max_ps(first, second);
#else
    return first > second ? first : second;
#endif
}

inline float least_of(Lanes values) {
    values = lesser(values, __builtin_shufflevector(values, values, 2, 3, 0, 1));
    return lesser(values, __builtin_shufflevector(values, values, 1, 0, 3, 2))[0];
}

inline float most_of(Lanes values) {
    values = greater(values, __builtin_shufflevector(values, values, 2, 3, 0, 1));
    return greater(values, __builtin_shufflevector(values, values, 1, 0, 3, 2))[0];
}

inline Lanes magnitude(Lanes values) {
    return std::bit_cast<Lanes>(std::bit_cast<WholeLanes>(values) & 0x7fffffff);
}

inline Lanes square_root(Lanes values) {
#ifdef __SSE__
    return _mm_sqrt_ps(values);
#else
    return Lanes{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]),
                 std::sqrt(values[3])};
#endif
}

/// One bit for each lane.
inline unsigned lane_bits(LaneMask mask) {
#ifdef __SSE__
    return static_cast<unsigned>(_mm_movemask_ps(load_lanes(&mask)));
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

} // namespace afterglow::geometry
