#include "native/wide_maths.hpp"

#include "afterglow/core/float_mode.hpp"
#include "bytecode/evaluate.hpp"
#include "bytecode/noise.hpp"
#include "bytecode/transcendentals.hpp"

#ifdef __x86_64__
#include <immintrin.h>

// sleef.h declares these only if the whole file is compiled for AVX, which would let AVX leak into
// inline functions that other processors run.
extern "C" {
#define AFTERGLOW_DECLARE(name, accuracy) __m256 Sleef_cinz_##name##f8_##accuracy##avx(__m256);
AFTERGLOW_FUNCTIONS_OF_ANGLES(AFTERGLOW_DECLARE)
AFTERGLOW_EXPONENTIALS(AFTERGLOW_DECLARE)
AFTERGLOW_INVERSE_FUNCTIONS(AFTERGLOW_DECLARE)
#undef AFTERGLOW_DECLARE
// NOLINTBEGIN(readability-identifier-naming)
__m256 Sleef_cinz_atan2f8_u35avx(__m256, __m256);
__m256d Sleef_cinz_log2d4_u35avx(__m256d);
__m256d Sleef_cinz_exp2d4_u35avx(__m256d);
// NOLINTEND(readability-identifier-naming)
}

namespace afterglow::vm::native {
namespace {

template <auto Function>
[[gnu::target("avx2"), gnu::noinline]] __m256 of_huge_angles(__m256 angles) {
    const TickFloatMode mode;
    return Function(angles);
}

template <bytecode::Op Operation, auto Function>
[[gnu::target("avx2")]] __m256 of_angles(__m256 angles) {
    if constexpr (Operation == bytecode::Op::cos)
        angles = ((angles > bytecode::slight_angle) & (angles < 0)) ? __m256{} : angles;
    const __m256 sizes = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), angles);
    const __m256 huge = _mm256_cmp_ps(sizes, _mm256_set1_ps(bytecode::huge_angle), _CMP_GE_OQ);
    return _mm256_movemask_ps(huge) == 0 ? Function(angles) : of_huge_angles<Function>(angles);
}

[[gnu::target("avx2")]] __m256 wide_modulo(__m256 a, __m256 b) {
    __m256 result{};
    for (int lane = 0; lane < 8; ++lane)
        result[lane] = bytecode::modulo(a[lane], b[lane]);
    return result;
}

[[gnu::target("avx2")]] __m256 wide_noise2(__m256 x, __m256 y) {
    __m256 result{};
    for (int lane = 0; lane < 8; ++lane)
        result[lane] = bytecode::noise<bytecode::PlainArithmetic>(x[lane], y[lane]);
    return result;
}

[[gnu::target("avx2")]] __m256 wide_noise3(__m256 x, __m256 y, __m256 z) {
    __m256 result{};
    for (int lane = 0; lane < 8; ++lane)
        result[lane] = bytecode::noise<bytecode::PlainArithmetic>(x[lane], y[lane], z[lane]);
    return result;
}

[[gnu::target("avx2")]] __m128 power_sizes(__m128 a, __m128 b) {
    const __m256d logarithm =
        Sleef_cinz_log2d4_u35avx(_mm256_cvtps_pd(_mm_andnot_ps(_mm_set1_ps(-0.0F), a)));
    return _mm256_cvtpd_ps(Sleef_cinz_exp2d4_u35avx(_mm256_cvtps_pd(b) * logarithm));
}

[[gnu::target("avx2")]] __m256 wide_pow(__m256 a, __m256 b) {
    __m256 result =
        _mm256_set_m128(power_sizes(_mm256_extractf128_ps(a, 1), _mm256_extractf128_ps(b, 1)),
                        power_sizes(_mm256_castps256_ps128(a), _mm256_castps256_ps128(b)));
    for (int lane = 0; lane < 8; ++lane)
        result[lane] = bytecode::signed_power(a[lane], b[lane], result[lane]);
    return result;
}

} // namespace

std::uintptr_t wide_maths_function(bytecode::Op op) {
    switch (op) {
#define AFTERGLOW_OF_ANGLES(name, accuracy)                                                        \
    case bytecode::Op::name:                                                                       \
        return reinterpret_cast<std::uintptr_t>(                                                   \
            &of_angles<bytecode::Op::name, Sleef_cinz_##name##f8_##accuracy##avx>);
#define AFTERGLOW_CASE(name, accuracy)                                                             \
    case bytecode::Op::name:                                                                       \
        return reinterpret_cast<std::uintptr_t>(&Sleef_cinz_##name##f8_##accuracy##avx);
        AFTERGLOW_FUNCTIONS_OF_ANGLES(AFTERGLOW_OF_ANGLES)
        AFTERGLOW_EXPONENTIALS(AFTERGLOW_CASE)
        AFTERGLOW_INVERSE_FUNCTIONS(AFTERGLOW_CASE)
        AFTERGLOW_CASE(atan2, u35)
#undef AFTERGLOW_OF_ANGLES
#undef AFTERGLOW_CASE
    case bytecode::Op::pow:
        return reinterpret_cast<std::uintptr_t>(&wide_pow);
    case bytecode::Op::modulo:
        return reinterpret_cast<std::uintptr_t>(&wide_modulo);
    case bytecode::Op::noise2:
        return reinterpret_cast<std::uintptr_t>(&wide_noise2);
    default:
        return reinterpret_cast<std::uintptr_t>(&wide_noise3);
    }
}

} // namespace afterglow::vm::native
#else
std::uintptr_t afterglow::vm::native::wide_maths_function(bytecode::Op) {
    return 0;
}
#endif
