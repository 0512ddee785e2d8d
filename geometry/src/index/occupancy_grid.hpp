// A coarse picture of where some boxes are, which rules out most others with one look-up each.
#pragma once

#include "index/octet.hpp"

#include <vector>

namespace afterglow::geometry {

class OccupancyGrid {
public:
    /// Draws `boxes`, to be asked about `others`. Returns false if it would rule out too few.
    bool draw(std::span<const Octet<2>> boxes, std::span<const Octet<2>> others);

    /// A bit for each box that may touch one of those drawn.
    unsigned may_touch(const Octet<2>& octet) const {
        unsigned lanes = 0;
#pragma GCC unroll 2
        for (int first = 0; first < 8; first += 4) {
            const Lanes x = load_lanes(octet.low[0] + first);
            const Lanes y = load_lanes(octet.low[1] + first);
            const LaneMask oversized = (load_lanes(octet.high[0] + first) - margin_ > x) |
                                       (load_lanes(octet.high[1] + first) - margin_ > y);
            const WholeLanes cells = cell(x, 0) | cell(y, 1) << side_bits_;
            const LaneMask marked{marks_[cells[0]], marks_[cells[1]], marks_[cells[2]],
                                  marks_[cells[3]]};
            lanes |= lane_bits(marked | oversized) << first;
        }
        return lanes & octet.occupied();
    }

private:
    WholeLanes cell(Lanes coordinates, int axis) const {
        const Lanes along = greater((coordinates - origin_[axis]) * scale_[axis], Lanes{});
        return __builtin_convertvector(lesser(along, all_lanes(last_cell_)), WholeLanes);
    }

    /// A box no larger than `margin_` can touch a drawn one only if its low corner is on a mark.
    std::vector<std::int8_t> marks_;
    float margin_ = 0;
    Point<2> origin_{0};
    Point<2> scale_{0};
    int side_bits_ = 0;
    float last_cell_ = 0;
};

} // namespace afterglow::geometry
