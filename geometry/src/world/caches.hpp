// What a World remembers between queries.
#pragma once

#include "afterglow/geometry/world.hpp"
#include "index/occupancy_grid.hpp"
#include "index/pool_index.hpp"

namespace afterglow::geometry {

struct World::PoolCache {
    const float* cells = nullptr; ///< Of the state that `items` views.
    Items items;
    PoolIndex<2> circles;
    PoolIndex<3> solids;
    PoolIndex<2> points;
    PoolIndex<3> points_3d;
};

struct World::Caches {
    std::vector<std::unique_ptr<PoolCache>> pools; ///< Each made on first use.

    // Kept so that queries do not allocate.
    KeyList<std::uint64_t> pairs;
    KeyList<std::uint64_t> later_pairs;
    SlotList slots;
    OccupancyGrid occupancy_grid;
    std::vector<Neighbour> neighbours;
    std::vector<Hit> hits;
};

/// Throws an Error if a pool lacks the fields of a position.
void require_position(const Items& items, int axes);

inline constexpr std::size_t max_periodic_images = 9;

/// In a wrapping world a box has a copy, or periodic image, one period away on every side. Calls
/// `visit` with the shift of each that touches `bounds`, the box itself included. Both are of items
/// whose positions were brought into the world.
template <int Axes, typename Visit>
void each_periodic_image(const Wrap& wrap, const Box<Axes>& box, const Box<Axes>& bounds,
                         const Visit& visit) {
    if constexpr (Axes == 3) {
        if (wrap) {
            for (const float x : {0.0F, -wrap.width, wrap.width}) {
                if (box.low.x + x > bounds.high.x || box.high.x + x < bounds.low.x)
                    continue;
                for (const float z : {0.0F, -wrap.depth, wrap.depth})
                    if (box.low.z + z <= bounds.high.z && box.high.z + z >= bounds.low.z)
                        visit(glm::vec3(x, 0, z));
            }
            return;
        }
    }
    visit(Point<Axes>(0));
}

} // namespace afterglow::geometry
