#include "compaction.hpp"

#include <array>
#include <bit>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace afterglow {
namespace {

constexpr std::size_t group_size = 8;
using Picks = std::array<std::uint8_t, group_size>;

/// For each byte, the numbers of its set bits and then zeros.
constexpr std::array<Picks, 256> picks_for = [] {
    std::array<Picks, 256> all{};
    for (unsigned bits = 0; bits < all.size(); ++bits) {
        std::size_t next = 0;
        for (unsigned left = bits; left != 0; left &= left - 1)
            all[bits][next++] = static_cast<std::uint8_t>(std::countr_zero(left));
    }
    return all;
}();

#ifdef __x86_64__
[[gnu::target("avx2,popcnt")]] void compact_wide(float* cells,
                                                 std::span<const std::uint8_t> alive) {
    float* kept = cells;
    for (const std::uint8_t bits : alive) {
        const __m256i picks = _mm256_cvtepu8_epi32(_mm_loadu_si64(picks_for[bits].data()));
        _mm256_storeu_ps(kept, _mm256_permutevar8x32_ps(_mm256_loadu_ps(cells), picks));
        cells += group_size;
        kept += __builtin_popcount(bits);
    }
}
#endif

} // namespace

void find_living(const std::uint32_t* statuses, std::span<std::uint8_t> alive) {
    for (std::uint8_t& bits : alive) {
#ifdef __x86_64__
        const auto tops = [&](std::size_t lane) {
            return _mm_movemask_ps(_mm_loadu_ps(reinterpret_cast<const float*>(statuses + lane)));
        };
        bits = static_cast<std::uint8_t>(tops(0) | tops(4) << 4);
#else
        bits = 0;
        for (std::size_t lane = 0; lane < group_size; ++lane)
            bits |= statuses[lane] >> 31 << lane;
#endif
        statuses += group_size;
    }
}

void compact(float* cells, std::span<const std::uint8_t> alive) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        return compact_wide(cells, alive);
#endif
    float* kept = cells;
    for (const std::uint8_t bits : alive) {
        std::array<float, group_size> group;
        std::memcpy(group.data(), cells, sizeof(group));
        for (std::size_t lane = 0; lane < group_size; ++lane)
            kept[lane] = group[picks_for[bits][lane]];
        cells += group_size;
        kept += std::popcount(bits);
    }
}

} // namespace afterglow
