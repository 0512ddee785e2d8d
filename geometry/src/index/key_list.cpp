#include "index/key_list.hpp"

#include "index/counting_sort.hpp"
#include "index/lanes.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace afterglow::geometry {
namespace {

constexpr std::size_t few_keys = 64;

} // namespace

template <typename Key>
void KeyList<Key>::sort(bool may_repeat) {
    if (sizeof(Key) == 8 || count > few_keys) {
        if (std::adjacent_find(keys_.data(), keys_.data() + count, std::greater_equal()) ==
            keys_.data() + count)
            return;
    }
    if (count > few_keys)
        radix_sort();
    else if (may_repeat || (sizeof(Key) == 8 && count > few_keys / 2))
        std::sort(keys_.data(), keys_.data() + count);
    else
        rank_sort();
    if (may_repeat)
        count = std::unique(keys_.data(), keys_.data() + count) - keys_.data();
}

template <typename Key>
void KeyList<Key>::sort_split(Key low, KeyList& others, bool may_repeat) {
    Key* below = keys_.data();
    Key* above = others.room_for(count);
    for (const Key key : all()) {
        *below = *above = key;
        below += key < low ? 1 : 0;
        above += key < low ? 0 : 1;
    }
    count = below - keys_.data();
    others.count = above - others.keys_.data();
    sort(may_repeat);
    others.sort(may_repeat);
    std::ranges::copy(others.all(), room_for(count + others.count) + count);
    count += others.count;
}

/// A key's place is the number of keys that are smaller, and counting those takes no branches.
template <typename Key>
void KeyList<Key>::rank_sort() {
    std::array<Key, few_keys> unsorted;
    std::array<std::uint32_t, few_keys> ranks;
    const std::size_t size = count;
    Key* const keys = room_for(few_keys);
    if constexpr (sizeof(Key) == 4) {
        for (std::size_t first = 0; first < size; first += 16) {
            std::copy_n(keys + first, 16, &unsorted[first]);
            std::array<WholeLanes, 4> smaller{};
            for (std::size_t other = 0; other < size; ++other) {
                const auto key = static_cast<std::int32_t>(keys[other]);
#pragma GCC unroll 4
                for (std::size_t part = 0; part < 4; ++part)
                    smaller[part] -= load_lanes<WholeLanes>(keys + first + part * 4) > key;
            }
            store_lanes(&ranks[first], smaller);
        }
    } else {
        for (std::size_t index = 0; index < size; ++index) {
            unsorted[index] = keys[index];
            ranks[index] =
                std::count_if(keys, keys + size, [&](Key key) { return key < keys[index]; });
        }
    }
    for (std::size_t index = 0; index < size; ++index)
        keys[ranks[index]] = unsorted[index];
}

/// Sorts by a byte's worth of bits at a time, and skips the bits in which all keys agree.
template <typename Key>
void KeyList<Key>::radix_sort() {
    Key varying = 0;
    for (const Key key : all())
        varying |= key ^ keys_.front();
    spare_.resize(keys_.size());
    while (varying != 0) {
        const int shift = std::countr_zero(varying);
        varying &= ~(Key{255} << shift);
        std::array<std::uint32_t, 256> ends{};
        const Key* const keys = keys_.data();
        counting_sort(
            count, [=](std::size_t index) { return keys[index] >> shift & 255; },
            [=](std::size_t index) { return keys[index]; }, ends, spare_.data());
        keys_.swap(spare_);
    }
}

template class KeyList<std::uint32_t>;
template class KeyList<std::uint64_t>;

} // namespace afterglow::geometry
