// Eight boxes, stored so that all are tested at once. Every index is made of these.
#pragma once

#include "afterglow/geometry/box.hpp"
#include "index/lanes.hpp"

#include <array>
#include <span>

namespace afterglow::geometry {

template <int Axes>
struct alignas(64) Octet {
    float low[Axes][8];
    float high[Axes][8];

    static Octet empty() {
        Octet octet;
        for (unsigned lane = 0; lane < 8; ++lane)
            octet.set(lane, {});
        return octet;
    }

    Box<Axes> box(unsigned lane) const {
        Box<Axes> result;
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            result.low[axis] = low[axis][lane];
            result.high[axis] = high[axis][lane];
        }
        return result;
    }

    void set(unsigned lane, const Box<Axes>& box) {
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            low[axis][lane] = box.low[axis];
            high[axis][lane] = box.high[axis];
        }
    }

    Box<Axes> bounds() const {
        Box<Axes> result;
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            const Lanes least = lesser(load_lanes(low[axis]), load_lanes(low[axis] + 4));
            const Lanes most = greater(load_lanes(high[axis]), load_lanes(high[axis] + 4));
            result.low[axis] = least_of(least);
            result.high[axis] = most_of(most);
        }
        return result;
    }

    /// A bit for each box that is not empty.
    unsigned occupied() const {
        return lane_bits(load_lanes(low[0]) <= load_lanes(high[0])) |
               lane_bits(load_lanes(low[0] + 4) <= load_lanes(high[0] + 4)) << 4;
    }

    /// A bit for each box that touches `query`, which must be finite.
    unsigned touching(const Box<Axes>& query) const {
        LaneMask first = ~LaneMask{};
        LaneMask second = first;
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            const Lanes from = all_lanes(query.low[axis]);
            const Lanes to = all_lanes(query.high[axis]);
            first &= (load_lanes(low[axis]) <= to) & (load_lanes(high[axis]) >= from);
            second &= (load_lanes(low[axis] + 4) <= to) & (load_lanes(high[axis] + 4) >= from);
        }
        return lane_bits(first) | lane_bits(second) << 4;
    }

    /// A bit for each box that is not the same in `other`.
    unsigned differing(const Octet& other) const {
        unsigned bits = 0;
#pragma GCC unroll 2
        for (int half = 0; half < 8; half += 4) {
            LaneMask differs{};
#pragma GCC unroll 3
            for (int axis = 0; axis < Axes; ++axis) {
                differs |= load_lanes(low[axis] + half) != load_lanes(other.low[axis] + half);
                differs |= load_lanes(high[axis] + half) != load_lanes(other.high[axis] + half);
            }
            bits |= lane_bits(differs) << half;
        }
        return bits;
    }

    /// A bit for each box within a distance of `point`, given as its square.
    unsigned reaching(const Point<Axes>& point, float squared) const {
        const std::array<float, 8> distances = squared_distances(point);
        return lane_bits(load_lanes(&distances[0]) <= squared) |
               lane_bits(load_lanes(&distances[4]) <= squared) << 4;
    }

    /// The square of each box's distance from `point`: infinite for an empty one.
    std::array<float, 8> squared_distances(const Point<Axes>& point) const {
        std::array<float, 8> result;
#pragma GCC unroll 2
        for (int half = 0; half < 8; half += 4) {
            Lanes sum{};
#pragma GCC unroll 3
            for (int axis = 0; axis < Axes; ++axis) {
                const Lanes before = load_lanes(low[axis] + half) - point[axis];
                const Lanes after = point[axis] - load_lanes(high[axis] + half);
                const Lanes gap = greater(greater(before, after), Lanes{});
                sum += gap * gap;
            }
            store_lanes(&result[half], sum);
        }
        return result;
    }
};

/// Copies the boxes at `positions` of `source` into `target`, and empties the lanes left over.
template <int Axes>
void gather_boxes(std::span<const Octet<Axes>> source, std::span<const std::uint32_t> positions,
                  std::span<Octet<Axes>> target) {
    std::size_t next = 0;
    for (; next + 8 <= positions.size(); next += 8) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < 8; ++lane) {
            const std::uint32_t position = positions[next + lane];
            target[next / 8].set(lane, source[position / 8].box(position % 8));
        }
    }
    for (; next < target.size() * 8; ++next) {
        const Box<Axes> box = next < positions.size()
                                  ? source[positions[next] / 8].box(positions[next] % 8)
                                  : Box<Axes>{};
        target[next / 8].set(next % 8, box);
    }
}

} // namespace afterglow::geometry
