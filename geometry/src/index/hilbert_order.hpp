// Puts boxes in an order in which neighbours in the list are neighbours in space.
#pragma once

#include "index/octet.hpp"

#include <deque>
#include <span>
#include <vector>

namespace afterglow::geometry {

/// Sorts along a Hilbert curve over the bounds of the boxes' centres, then sorts each crowded cell
/// of the curve over its own bounds. So a crowd, or one box far from the rest, does no harm.
template <int Axes>
class HilbertOrder {
public:
    /// The positions of the boxes that are not empty. Valid until the next call.
    std::span<const std::uint32_t> sort(std::span<const Octet<Axes>> boxes) {
        return sort(boxes, 0);
    }

private:
    /// What one depth of sorting works in.
    struct Workspace {
        std::vector<Octet<Axes>> crowd;
        std::vector<std::uint32_t> crowd_positions;
        std::vector<std::uint16_t> cells;
        std::vector<std::uint32_t> starts;
        std::vector<std::uint32_t> sorted;
    };

    std::span<const std::uint32_t> sort(std::span<const Octet<Axes>> boxes, std::size_t depth);
    void sort_crowd(std::span<const Octet<Axes>> boxes, std::span<std::uint32_t> crowd,
                    std::size_t depth);

    std::deque<Workspace> workspaces_;
};

} // namespace afterglow::geometry
