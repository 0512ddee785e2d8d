// Puts points in an order in which neighbours in the list are neighbours in space.
#pragma once

#include "afterglow/geometry/box.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace afterglow::geometry {

template <int Axes>
struct Spot {
    Point<Axes> point; ///< Finite.
    std::uint32_t id;
};

/// Sorts along a Hilbert curve over the points' bounds, then sorts each crowded cell of the curve
/// over its own bounds. So a crowd, or one point far from the rest, does no harm.
template <int Axes>
class HilbertOrder {
public:
    /// The result is valid until the next call. `spots` is left in any order.
    std::span<const Spot<Axes>> sort(std::span<Spot<Axes>> spots);

private:
    void sort_into(std::span<Spot<Axes>> spots, std::span<Spot<Axes>> sorted);

    std::vector<Spot<Axes>> sorted_;
    std::vector<std::uint16_t> cells_;
    std::vector<std::uint32_t> ends_; ///< A stack, with a counter for each cell of each level.
};

} // namespace afterglow::geometry
