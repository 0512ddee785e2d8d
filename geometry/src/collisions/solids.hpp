// Crash boxes that move in straight lines: their bounds, and when and where two items meet.
#pragma once

#include "afterglow/geometry/world.hpp"
#include "index/octet.hpp"

namespace afterglow::geometry {

/// A PoolIndex<3>::Measure: a box that holds all that an item sweeps, however it is turned.
bool measure_solids(const World& world, const Items& items, Slot first, std::span<Octet<3>> boxes);

/// Tests items that `measure_solids` gave a box, in the same way as CircleTest.
class SolidTest {
public:
    SolidTest(const World& world, const Items& a, const Items& b) : world_(world), a_(a), b_(b) {}

    std::int64_t times(std::span<const std::array<Slot, 2>> pairs, float* times) const;
    void describe(std::span<Hit> hits) const;

private:
    /// The first of their boxes to meet; of two at once, the deeper. The time is negative for none.
    Hit meet(Slot a, Slot b) const;

    const World& world_;
    const Items& a_;
    const Items& b_;
    mutable CrashBoxes boxes_a_; ///< Of the pair last tested.
    mutable CrashBoxes boxes_b_;
};

} // namespace afterglow::geometry
