// SLEEF's `cinz` functions, which give the same bits at every vector width, for one number. Only
// for the libraries that link SLEEF.
//
// The `purec` form agrees with the vector forms only where SLEEF is built with FULL_FP_ROUNDING, as
// it is for AArch64. On x86 it is not, and takes 0.50000006 to the whole number 0, so there one
// lane of the SSE2 form stands in for it.
#pragma once

#include <sleef.h>

#ifdef __x86_64__

namespace afterglow::sleef {

inline __m128 spread(float value) {
    return _mm_set1_ps(value);
}
inline __m128d spread(double value) {
    return _mm_set1_pd(value);
}
template <typename Function, typename... Numbers>
auto call_spread(Function function, Numbers... numbers) {
    return function(spread(numbers)...);
}
template <typename Vector>
auto first_lane(Vector lanes) {
    return lanes[0];
}
inline Sleef_float_2 first_lane(const Sleef___m128_2& pair) {
    return {pair.x[0], pair.y[0]};
}

} // namespace afterglow::sleef

#define AFTERGLOW_SLEEF_FLOAT(name, accuracy, ...)                                                 \
    sleef::first_lane(sleef::call_spread(Sleef_cinz_##name##f4_##accuracy##sse2, __VA_ARGS__))
#define AFTERGLOW_SLEEF_DOUBLE(name, accuracy, ...)                                                \
    sleef::first_lane(sleef::call_spread(Sleef_cinz_##name##d2_##accuracy##sse2, __VA_ARGS__))
#else
#define AFTERGLOW_SLEEF_FLOAT(name, accuracy, ...)                                                 \
    Sleef_cinz_##name##f1_##accuracy##purec(__VA_ARGS__)
#define AFTERGLOW_SLEEF_DOUBLE(name, accuracy, ...)                                                \
    Sleef_cinz_##name##d1_##accuracy##purec(__VA_ARGS__)
#endif
