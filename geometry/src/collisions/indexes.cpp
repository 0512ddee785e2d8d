// What each of a pool's indexes holds.
#include "afterglow/core/diagnostics.hpp"
#include "collisions/circles.hpp"
#include "collisions/solids.hpp"
#include "world/caches.hpp"

#include <fmt/core.h>

namespace afterglow::geometry {
namespace {

template <int Axes>
void measure_centres(const Items& items, const Wrap& wrap, Slot first,
                     std::span<Octet<Axes>> boxes) {
    for (Slot offset = 0; offset < boxes.size() * 8; offset += 4) {
        const Slot slot = first + offset;
        LaneMask placed = load_lanes<WholeLanes>(items.statuses + slot) < 0;
        std::array<Lanes, Axes> place;
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            place[axis] = load_lanes(items.position[axis].from(slot));
            placed &= magnitude(place[axis]) <= max_coordinate;
        }
        for (int lane = 0; Axes == 3 && wrap && lane < 4; ++lane) {
            place[0][lane] = wrapped(place[0][lane], wrap.width);
            place[Axes - 1][lane] = wrapped(place[Axes - 1][lane], wrap.depth);
        }
        Octet<Axes>& octet = boxes[offset / 8];
#pragma GCC unroll 3
        for (int axis = 0; axis < Axes; ++axis) {
            store_lanes(&octet.low[axis][offset % 8], placed ? place[axis] : all_lanes(infinity));
            store_lanes(&octet.high[axis][offset % 8], placed ? place[axis] : all_lanes(-infinity));
        }
    }
}

} // namespace

void require_position(const Items& items, int axes) {
    const bool flat = items.position[0].present() && items.position[1].present();
    if (axes == 2 ? flat : items.mesh.present() || (flat && items.position[2].present()))
        return;
    const char* fields = axes == 2 ? "`x` and `y`" : "`x`, `y` and `z`";
    throw Error(fmt::format("the items of `{}` have no place in {}D", items.pool->name, axes),
                fmt::format("give the pool the fields {}", fields));
}

template <int Axes>
PoolIndex<Axes>& World::shapes(const State& state, const Pool& pool) {
    PoolCache& known = cache(state, pool);
    const Items& all = known.items;
    require_position(all, Axes);
    if constexpr (Axes == 2) {
        known.circles.catch_up(state, pool, Watcher::circles,
                               [&all](Slot first, std::span<Octet<2>> boxes) {
                                   return measure_circles(all, first, boxes);
                               });
        return known.circles;
    } else {
        known.solids.catch_up(state, pool, Watcher::solids,
                              [this, &all](Slot first, std::span<Octet<3>> boxes) {
                                  return measure_solids(*this, all, first, boxes);
                              });
        return known.solids;
    }
}

template <int Axes>
PoolIndex<Axes>& World::centres(const State& state, const Pool& pool) {
    PoolCache& known = cache(state, pool);
    const Items& all = known.items;
    require_position(all, Axes);
    auto& index = std::get<Axes - 2>(std::tie(known.points, known.points_3d));
    index.catch_up(state, pool, Axes == 2 ? Watcher::points : Watcher::points_3d,
                   [this, &all](Slot first, std::span<Octet<Axes>> boxes) {
                       measure_centres(all, wrap_, first, boxes);
                       return false;
                   });
    return index;
}

template PoolIndex<2>& World::shapes(const State&, const Pool&);
template PoolIndex<3>& World::shapes(const State&, const Pool&);
template PoolIndex<2>& World::centres(const State&, const Pool&);
template PoolIndex<3>& World::centres(const State&, const Pool&);

} // namespace afterglow::geometry
