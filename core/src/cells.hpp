// Comparing cells, for a reload and for a save alike.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace afterglow {

/// Unlike `==`, it tells -0 from 0 and takes a NaN for itself.
inline bool same_bits(float a, float b) {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

/// Calls `visit(x, y)` for each cell that two arrays have in common.
template <typename First, typename Second, typename Visit>
void for_each_shared_cell(const First& first, const Second& second, const Visit& visit) {
    for (std::uint32_t y = 0; y < std::min(first.height, second.height); ++y)
        for (std::uint32_t x = 0; x < std::min(first.width, second.width); ++x)
            visit(x, y);
}

} // namespace afterglow
