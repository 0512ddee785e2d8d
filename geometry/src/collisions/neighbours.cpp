// The questions about what is near a place.
#include "afterglow/core/float_mode.hpp"
#include "collisions/near_misses.hpp"
#include "world/caches.hpp"

#include <numeric>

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

/// Whether an item that the index of centres gave is alive. If not, has the index drop it: a script
/// that removes what it finds again and again must not wade through the dead.
template <int Axes>
bool alive_or_dropped(const State& state, const Items& items, Slot slot) {
    if (items.alive(slot))
        return true;
    state.touched(*items.pool)[slot >> touched_shift] |=
        static_cast<std::uint8_t>(Axes == 2 ? Watcher::points : Watcher::points_3d);
    return false;
}

/// Whether nearly all of a pool's blocks were written since the last call.
bool mostly_written(const State& state, const Pool& pool) {
    constexpr auto bit = static_cast<std::uint8_t>(Watcher::pictures);
    const std::size_t blocks = (state.header(pool).end >> touched_shift) + 1;
    std::size_t written = 0;
    for (std::uint8_t& marks : state.touched(pool).first(blocks)) {
        written += (marks & bit) != 0 ? 1 : 0;
        marks &= ~bit;
    }
    return written * 4 > blocks * 3;
}

} // namespace

template <int Axes>
Slot World::nearest(const State& state, const Pool& pool, const Point<Axes>& point, float limit,
                    const Spend& spend, Slot except, std::uint64_t seed) {
    PoolIndex<Axes>& index = centres<Axes>(state, pool);
    if (!in_range(point) || !(limit >= 0))
        return no_item;
    index.expect(1);
    const Items& all = items(state, pool);
    const auto accept = [&](Slot slot) {
        return alive_or_dropped<Axes>(state, all, slot) && slot != except;
    };
    limit = std::min(limit, farthest_apart);
    Closest closest{.squared_distance = limit * limit, .accept = std::ref(accept)};
    const Point<Axes> from = inside_world(wrap_, point);
    const Box<Axes> everywhere{Point<Axes>(-infinity), Point<Axes>(infinity)};
    each_periodic_image(wrap_, Box<Axes>{from, from}, everywhere, [&](const Point<Axes>& shift) {
        // A shifted point lies outside the world, and is mostly too far from it to matter.
        if constexpr (Axes == 3) {
            const glm::vec2 at(from.x + shift.x, from.z + shift.z);
            const glm::vec2 gap = at - glm::clamp(at, glm::vec2(0), {wrap_.width, wrap_.depth});
            if (wrap_ && dot(gap, gap) > closest.squared_distance)
                return;
        }
        index.find_closest(from + shift, closest);
    });
    const Slot found = closest.slot == Closest{}.slot ? no_item : closest.slot;
    const SearchedCircle<Axes> circle{from, std::sqrt(closest.squared_distance), found};
    spend(300 + cost_of_near_misses(state, all, wrap_, circle, seed));
    return found;
}

template <int Axes>
std::span<const Neighbour> World::within(const State& state, const Pool& pool,
                                         const Point<Axes>& point, float distance,
                                         const Spend& spend, std::uint64_t seed) {
    PoolIndex<Axes>& index = centres<Axes>(state, pool);
    if (!in_range(point) || !(distance >= 0))
        return {};
    distance = std::min(distance, farthest_apart);
    const Items& all = items(state, pool);
    const Point<Axes> from = inside_world(wrap_, point);
    SlotList& slots = caches_->slots;
    slots.count = 0;
    index.expect(1);
    const Box<Axes> world{Point<Axes>(0), Point<Axes>(glm::vec3(wrap_.width, 0, wrap_.depth))};
    each_periodic_image(
        wrap_, Box<Axes>{from - distance, from + distance}, world,
        [&](const Point<Axes>& shift) {
            // A little more, for an item whose distance only rounds to the limit.
            index.collect(from + shift, distance * distance * 1.000001F, slots);
        });
    slots.keep_if([&](Slot slot) { return alive_or_dropped<Axes>(state, all, slot); });
    slots.sort(Axes == 3 && wrap_);
    spend(250 + static_cast<std::int64_t>(slots.count) * 12 +
          cost_of_near_misses<Axes>(state, all, wrap_, {from, distance}, seed));

    std::vector<Neighbour>& found = caches_->neighbours;
    if (found.size() < slots.count)
        found.resize(slots.count);
    std::size_t count = 0;
    for (const Slot slot : slots.all()) {
        glm::vec3 offset(all.place<2>(slot) - glm::vec2(point), 0);
        if constexpr (Axes == 3)
            offset = wrap_.step(all.place(slot) - point);
        if (const float apart = length(offset); apart <= distance)
            found[count++] = {slot, offset, apart};
    }
    return {found.data(), count};
}

std::span<const Slot> World::bodies_near(const State& state, const Pool& pool,
                                         const Box<3>& region) {
    SlotList& slots = caches_->slots;
    slots.count = 0;
    const auto alive = [&all = items(state, pool)](Slot slot) { return all.alive(slot); };
    if (mostly_written(state, pool)) {
        // Bringing the index up to date would take longer than looking at every item.
        slots.count = state.header(pool).end;
        std::iota(slots.room_for(slots.count), slots.room_for(slots.count) + slots.count, 0);
        slots.keep_if(alive);
        return slots.all();
    }

    // The next tick will use what is measured here, so it is measured as a tick would.
    const TickFloatMode mode;
    Box<3> query{glm::max(region.low, -farthest_apart), glm::min(region.high, farthest_apart)};
    if (wrap_) {
        const glm::vec3 centre = query.centre();
        query = query.moved(wrap_.place(centre) - centre);
    }
    PoolIndex<3>& index = shapes<3>(state, pool);
    index.expect(1);
    std::array<Box<3>, max_periodic_images> queries;
    std::size_t count = 0;
    each_periodic_image(wrap_, query, wrap_ ? index.bounds() : Box<3>{},
                        [&](const glm::vec3& shift) { queries[count++] = query.moved(shift); });
    index.search({queries.data(), count}, [&slots](std::span<const Overlap> overlaps) {
        Slot* const room = slots.room_for(slots.count + overlaps.size());
        for (const Overlap& overlap : overlaps)
            room[slots.count++] = overlap.slot;
    });
    slots.keep_if(alive);
    slots.sort(count > 1);
    return slots.all();
}

template Slot World::nearest<2>(const State&, const Pool&, const Point<2>&, float, const Spend&,
                                Slot, std::uint64_t);
template Slot World::nearest<3>(const State&, const Pool&, const Point<3>&, float, const Spend&,
                                Slot, std::uint64_t);
template std::span<const Neighbour> World::within<2>(const State&, const Pool&, const Point<2>&,
                                                     float, const Spend&, std::uint64_t);
template std::span<const Neighbour> World::within<3>(const State&, const Pool&, const Point<3>&,
                                                     float, const Spend&, std::uint64_t);

} // namespace afterglow::geometry
