// What a search around a point pays for the items that it has to rule out one by one.
//
// An index rules out whole boxes of items, except for those that lie almost on the circle being
// searched, as in a ring around the point. Those are its near misses. How many an index really
// looks at depends on how it was built, which a charge must not, and counting them would take as
// long as the search. So a search checks one slot of the pool, and if that holds a near miss it
// pays as if all did. Over many searches that adds up to their true number.
#pragma once

#include "afterglow/core/random.hpp"
#include "afterglow/geometry/items.hpp"
#include "afterglow/geometry/wrap.hpp"

namespace afterglow::geometry {

template <int Axes>
struct SearchedCircle {
    Point<Axes> centre;
    float radius;
    Slot nearest = no_item; ///< The item that set the radius, if one did.
};

/// `seed` picks the slot.
template <int Axes>
std::int64_t cost_of_near_misses(const State& state, const Items& items, const Wrap& wrap,
                                 const SearchedCircle<Axes>& circle, std::uint64_t seed) {
    constexpr std::int64_t cost_of_a_near_miss = 2;
    // A slot of a large pool is seldom in the processor's cache, so not every search checks one.
    constexpr std::int64_t searches_per_check = 4;
    // No more than about a hundred boxes fit around a circle or a sphere and reach further in.
    constexpr float widest_margin = Axes == 2 ? 1.0F / 32 : 1.0F / 6;

    const std::int64_t slots = state.header(*items.pool).end - first_slot;
    const auto pick = static_cast<std::int64_t>(double{next_random(seed)} *
                                                static_cast<double>(slots * searches_per_check));
    if (pick >= slots)
        return 0;
    // A removed item counts too, since an index may still hold it.
    const Point<Axes> place = items.place<Axes>(first_slot + static_cast<Slot>(pick));
    const auto distance_to = [&](const Point<Axes>& other) {
        if constexpr (Axes == 3)
            return length(wrap.step(other - place));
        else
            return length(other - place);
    };
    // Seen from afar, all of a pile is almost as near as its nearest item, but is not spread along
    // the circle. So the margin narrows towards that item.
    const float along =
        circle.nearest != no_item ? distance_to(items.place<Axes>(circle.nearest)) : circle.radius;
    // The more items there are, the smaller are the boxes.
    const float margin = std::min(widest_margin, 12 / std::sqrt(static_cast<float>(slots)));
    const bool is_near_miss = std::abs(distance_to(circle.centre) - circle.radius) < along * margin;
    return is_near_miss ? slots * searches_per_check * cost_of_a_near_miss : 0;
}

} // namespace afterglow::geometry
