// Eight boxes, stored so that all are tested at once. Every index is made of these.
#pragma once

#include "afterglow/geometry/box.hpp"
#include "index/lanes.hpp"

#include <array>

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
            result.low[axis] = std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
            result.high[axis] = std::max(std::max(most[0], most[1]), std::max(most[2], most[3]));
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

} // namespace afterglow::geometry
