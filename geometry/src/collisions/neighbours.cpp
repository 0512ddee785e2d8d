// The questions about what is near a place.
#include "afterglow/core/float_mode.hpp"
#include "index/radix_sort.hpp"
#include "world/caches.hpp"

namespace afterglow::geometry {
namespace {

/// No two items with a place are farther apart.
constexpr float farthest_apart = 4 * max_coordinate;

template <int Axes>
Point<Axes> inside_world(const Wrap& wrap, const Point<Axes>& point) {
    if constexpr (Axes == 3)
        return wrap.place(point);
    else
        return point;
}

/// Fills `slots` with the living items whose boxes touch `region`, in order.
template <int Axes>
void find_slots(PoolIndex<Axes>& index, const Items& items, const Wrap& wrap,
                const Box<Axes>& region, std::vector<Slot>& slots, std::vector<Slot>& spare) {
    index.expect(1);
    std::array<Box<Axes>, 9> queries;
    std::size_t count = 0;
    each_image(wrap, region, Axes == 3 && wrap ? index.bounds() : Box<Axes>{},
               [&](const Point<Axes>& shift) { queries[count++] = region.moved(shift); });
    slots.clear();
    index.search({queries.data(), count}, [&](std::span<const Overlap> overlaps) {
        for (const Overlap& overlap : overlaps) {
            if (items.alive(overlap.slot))
                slots.push_back(overlap.slot);
        }
    });
    sort_distinct(slots, spare);
}

} // namespace

template <int Axes>
Slot World::nearest(const State& state, const Pool& pool, const Point<Axes>& point, float limit,
                    Slot except) {
    PoolIndex<Axes>& index = centres<Axes>(state, pool);
    if (!in_range(point) || !(limit >= 0))
        return no_item;
    index.expect(1);
    const auto accept = [&](Slot slot) {
        if (state.alive(pool, slot))
            return slot != except;
        // A script that removes the nearest item again and again must not wade through the dead.
        state.touched(pool)[slot >> touched_shift] |=
            static_cast<std::uint8_t>(Axes == 2 ? Watcher::points : Watcher::points_3d);
        return false;
    };
    limit = std::min(limit, farthest_apart);
    Closest closest{.squared_distance = limit * limit, .accept = std::ref(accept)};
    const Point<Axes> from = inside_world(wrap_, point);
    const Box<Axes> everywhere{Point<Axes>(-infinity), Point<Axes>(infinity)};
    each_image(wrap_, Box<Axes>{from, from}, everywhere, [&](const Point<Axes>& shift) {
        // A shifted point lies outside the world, and is mostly too far from it to matter.
        if constexpr (Axes == 3) {
            const glm::vec2 at(from.x + shift.x, from.z + shift.z);
            const glm::vec2 gap = at - glm::clamp(at, glm::vec2(0), {wrap_.width, wrap_.depth});
            if (wrap_ && dot(gap, gap) > closest.squared_distance)
                return;
        }
        index.find_closest(from + shift, closest);
    });
    return closest.slot == Closest{}.slot ? no_item : closest.slot;
}

template <int Axes>
std::span<const Neighbour> World::within(const State& state, const Pool& pool,
                                         const Point<Axes>& point, float distance,
                                         const Spend& spend) {
    PoolIndex<Axes>& index = centres<Axes>(state, pool);
    if (!in_range(point) || !(distance >= 0))
        return {};
    distance = std::min(distance, farthest_apart);
    const Items& all = items(state, pool);
    const Point<Axes> from = inside_world(wrap_, point);
    std::vector<Slot>& slots = caches_->slots;
    find_slots<Axes>(index, all, wrap_, {from - distance, from + distance}, slots,
                     caches_->spare_slots);
    spend(150 + static_cast<std::int64_t>(slots.size()) * 15);

    std::vector<Neighbour>& found = caches_->neighbours;
    found.resize(std::max(found.size(), slots.size()));
    std::size_t count = 0;
    for (const Slot slot : slots) {
        glm::vec3 offset(all.place<2>(slot) - glm::vec2(point), 0);
        if constexpr (Axes == 3)
            offset = wrap_.step(all.place(slot) - point);
        found[count] = {slot, offset, length(offset)};
        count += found[count].distance <= distance ? 1 : 0;
    }
    return {found.data(), count};
}

std::span<const Slot> World::bodies_near(const State& state, const Pool& pool,
                                         const Box<3>& region) {
    // The next tick will use what is measured here, so it is measured as a tick would.
    const TickFloatMode mode;
    Box<3> query{glm::max(region.low, -farthest_apart), glm::min(region.high, farthest_apart)};
    if (wrap_) {
        const glm::vec3 centre = query.centre();
        query = query.moved(wrap_.place(centre) - centre);
    }
    find_slots(shapes<3>(state, pool), items(state, pool), wrap_, query, caches_->slots,
               caches_->spare_slots);
    return caches_->slots;
}

template Slot World::nearest<2>(const State&, const Pool&, const Point<2>&, float, Slot);
template Slot World::nearest<3>(const State&, const Pool&, const Point<3>&, float, Slot);
template std::span<const Neighbour> World::within<2>(const State&, const Pool&, const Point<2>&,
                                                     float, const Spend&);
template std::span<const Neighbour> World::within<3>(const State&, const Pool&, const Point<3>&,
                                                     float, const Spend&);

} // namespace afterglow::geometry
