// One pass of a radix sort.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace afterglow::geometry {

/// Writes `value(i)` for each i below `size` to `sorted`, stably ordered by `digit(i)`. `ends`
/// comes with a zero for each digit, and is left with the place where each digit's values end.
template <typename Digit, typename Value, typename Item>
void counting_sort(std::size_t size, const Digit& digit, const Value& value,
                   std::span<std::uint32_t> ends, Item* sorted) {
#pragma GCC unroll 4
    for (std::size_t item = 0; item < size; ++item)
        ++ends[digit(item)];
    std::uint32_t total = 0;
#pragma GCC unroll 4
    for (std::uint32_t& end : ends)
        total += std::exchange(end, total);
#pragma GCC unroll 4
    for (std::size_t item = 0; item < size; ++item)
        sorted[ends[digit(item)]++] = value(item);
}

} // namespace afterglow::geometry
