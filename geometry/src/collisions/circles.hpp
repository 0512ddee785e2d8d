// Circles that move in straight lines: their bounds, and when and where two of them meet.
#pragma once

#include "afterglow/geometry/world.hpp"
#include "index/octet.hpp"

namespace afterglow::geometry {

/// A PoolIndex<2>::Measure: the box that each circle sweeps.
bool measure_circles(const Items& items, Slot first, std::span<Octet<2>> boxes);

/// Tests items that `measure_circles` gave a box.
class CircleTest {
public:
    CircleTest(const Items& a, const Items& b) : a_(a), b_(b) {}

    /// Writes when each of the pairs met, or a negative number, and up to three values more.
    /// Returns the work, as Spend counts it.
    std::int64_t times(std::span<const std::array<Slot, 2>> pairs, float* times) const;
    /// Fills in hits whose items are set, and did meet.
    void describe(std::span<Hit> hits) const;

private:
    const Items& a_;
    const Items& b_;
};

} // namespace afterglow::geometry
