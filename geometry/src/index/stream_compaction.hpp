// Stream compaction: building a list of the lanes that passed a test, with no branch on the result.
//
// A test of eight lanes gives a byte. Eight entries are always written, those that passed first,
// and the list's count then grows only by the number that passed. The byte 0b00100110 writes 1, 2,
// 5 and five entries of rubbish, which the next write covers. So a list needs eight spare places.
#pragma once

#include "index/lanes.hpp"

#include <algorithm>
#include <array>

namespace afterglow::geometry {

/// For each byte, the places of its set bits and their number.
struct SetBits {
    std::array<std::array<std::int32_t, 8>, 256> lanes{};
    std::array<std::uint8_t, 256> counts{};

    constexpr SetBits() {
        for (unsigned bits = 0; bits < 256; ++bits) {
            for (int lane = 0; lane < 8; ++lane)
                if ((bits >> lane & 1) != 0)
                    lanes[bits][counts[bits]++] = lane;
        }
    }
};
inline constexpr SetBits set_bits;

/// Writes `base + lane` for each set bit, and overwrites the rest of eight places.
inline void write_lanes(std::uint32_t* list, std::uint32_t base, unsigned bits) {
    const std::int32_t* lanes = set_bits.lanes[bits].data();
    const auto first = static_cast<std::int32_t>(base);
    store_lanes(list, load_lanes<WholeLanes>(lanes) + first);
    store_lanes(list + 4, load_lanes<WholeLanes>(lanes + 4) + first);
}

inline void write_eight(std::uint32_t* list, std::uint32_t value) {
    const WholeLanes four = WholeLanes{} + static_cast<std::int32_t>(value);
    store_lanes(list, four);
    store_lanes(list + 4, four);
}

inline constexpr std::size_t compaction_batch = 64;

/// Takes up to `compaction_batch` inputs from `next` on. `test(input)` gives eight bits, and
/// `write(input, bits, place)` adds an entry for each to a list that has `count`. Returns the new
/// count.
template <typename Test, typename Write>
[[gnu::always_inline]] inline std::size_t compact_batch(std::size_t& next, std::size_t end,
                                                        std::size_t count, const Test& test,
                                                        const Write& write) {
    std::size_t input = next;
    next = std::min(next + compaction_batch, end);
    for (const std::size_t last = next; input < last; ++input) {
        const unsigned bits = test(input);
        write(input, bits, count);
        count += set_bits.counts[bits];
    }
    return count;
}

} // namespace afterglow::geometry
