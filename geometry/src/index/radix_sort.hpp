// Sorts whole numbers in time proportional to how many there are.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace afterglow::geometry {

/// For a few keys: counts the smaller ones before each, which takes no branches.
template <typename Key>
void rank_sort(std::vector<Key>& keys) {
    std::array<Key, 64> unsorted;
    const std::size_t count = keys.size();
    std::ranges::copy(keys, unsorted.begin());
    for (std::size_t index = 0; index < count; ++index) {
        std::size_t rank = 0;
        for (std::size_t other = 0; other < index; ++other)
            rank += unsorted[other] <= unsorted[index] ? 1 : 0;
        for (std::size_t other = index + 1; other < count; ++other)
            rank += unsorted[other] < unsorted[index] ? 1 : 0;
        keys[rank] = unsorted[index];
    }
}

/// Sorts by a byte's worth of bits at a time, and skips the bits in which all keys agree.
template <typename Key>
void radix_sort(std::vector<Key>& keys, std::vector<Key>& scratch) {
    if (keys.size() <= 32)
        return rank_sort(keys);
    Key varying = 0;
    for (const Key key : keys)
        varying |= key ^ keys.front();
    scratch.resize(keys.size());
    while (varying != 0) {
        const int shift = std::countr_zero(varying);
        varying &= ~(Key{255} << shift);
        std::array<std::uint32_t, 256> starts{};
        for (const Key key : keys)
            ++starts[key >> shift & 255];
        std::uint32_t total = 0;
        for (std::uint32_t& start : starts)
            total += std::exchange(start, total);
        for (const Key key : keys)
            scratch[starts[key >> shift & 255]++] = key;
        keys.swap(scratch);
    }
}

/// Leaves each key once, in order.
template <typename Key>
void sort_distinct(std::vector<Key>& keys, std::vector<Key>& scratch) {
    radix_sort(keys, scratch);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

} // namespace afterglow::geometry
