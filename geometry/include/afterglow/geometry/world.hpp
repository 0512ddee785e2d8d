// A game's shapes: its meshes, its terrain, and the questions asked of its pools.
//
// A World holds caches only. What a query gives, the order, and what it spends all follow from the
// state, so a state may be rewound or replaced between any two calls.
#pragma once

#include "afterglow/geometry/camera.hpp"
#include "afterglow/geometry/items.hpp"
#include "afterglow/geometry/terrain.hpp"

#include <functional>
#include <memory>

namespace afterglow::geometry {

inline constexpr std::size_t max_hits = 8'000'000; ///< For one query.

/// Counts a query's work in units of about a nanosecond. It may throw, to end the query.
using Spend = std::function<void(std::int64_t units)>;

struct Hit {
    Slot a = no_item;
    Slot b = no_item;    ///< None for the ground.
    glm::vec3 normal{0}; ///< From a towards b.
    float depth = 0;     ///< How far a must go back along the normal for the two to just touch.
    float time = 0;      ///< When they met: from 0, the start of this tick's travel, to 1.
    glm::vec3 point{0};  ///< Where.
    std::uint32_t box_a = 0;
    std::uint32_t box_b = 0;
};

/// `expect` is called with the number of hits, and then `take` with one batch of them after
/// another.
struct HitReceiver {
    std::function<void(std::size_t count)> expect;
    std::function<void(std::span<const Hit>)> take;
    bool wants_details = true; ///< If false, a hit may have only `a` and `b` filled in.
};

struct Neighbour {
    Slot slot = no_item;
    glm::vec3 offset{0}; ///< From the point asked about to the item.
    float distance = 0;
};

template <int Axes>
class PoolIndex;

class World {
public:
    /// `meshes[n]` is what an item shows whose `mesh` is n, and may be null. Throws an Error if
    /// the terrain's arrays cannot be a terrain. At most one World at a time may query a State.
    World(std::shared_ptr<const Layout> layout, std::vector<std::shared_ptr<const Mesh>> meshes,
          std::optional<TerrainDeclaration> terrain);
    ~World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    Settings settings(const State& state) const;
    /// The layout must have the variables of `setting_names`.
    void change_settings(State& state, const Settings& settings) const;
    /// Null if there is none. Valid until the next call.
    const Terrain* terrain(const State& state);
    const Wrap& wrap() const { return wrap_; }
    const Mesh* mesh(float number) const {
        return number >= 0 && number < mesh_limit_ ? meshes_[static_cast<int>(number)].get()
                                                   : nullptr;
    }

    /// Valid until a call with another state.
    const Items& items(const State& state, const Pool& pool);
    Body body(const Items& items, Slot slot) const {
        return {mesh(items.mesh[slot]), items.scale[slot], items.face[slot]};
    }
    /// An item of a pool with no `mesh` has one box, which reaches `radius` each way.
    void crash_boxes(const Items& items, Slot slot, CrashBoxes& boxes) const;

    /// Each touching pair once, by time, then a, then b. Crash boxes are tested if either pool
    /// has a `mesh`, and otherwise circles. Throws an Error past `max_hits`.
    void collisions(const State& state, const Pool& a, const Pool& b, const Spend& spend,
                    const HitReceiver& receiver);
    /// The items whose crash boxes have met the terrain, in pool order.
    void ground_collisions(const State& state, const Pool& pool, const Spend& spend,
                           const HitReceiver& receiver);

    /// The item whose centre is nearest and at most `limit` away; of two, the earlier. Part of
    /// what it spends is estimated from a sample that `seed` picks, so that should differ from call
    /// to call, and be the same in every run.
    template <int Axes>
    Slot nearest(const State& state, const Pool& pool, const Point<Axes>& point, float limit,
                 const Spend& spend, Slot except = no_item, std::uint64_t seed = 0);
    /// The items whose centres are at most `distance` away, in pool order. Valid until the next
    /// query. It spends as `nearest` does.
    template <int Axes>
    std::span<const Neighbour> within(const State& state, const Pool& pool,
                                      const Point<Axes>& point, float distance, const Spend& spend,
                                      std::uint64_t seed = 0);
    /// Every living item whose body may reach into `region`, and some more, in pool order. In a
    /// wrapping world the region may lie anywhere. Valid until the next query.
    std::span<const Slot> bodies_near(const State& state, const Pool& pool, const Box<3>& region);

    /// Spawns an item of `shards` for each face of an item, flying outward. Returns how many.
    std::uint32_t shatter(State& state, const Pool& pool, Slot slot, const Pool& shards,
                          float speed);

private:
    struct Caches;
    struct PoolCache;
    PoolCache& cache(const State& state, const Pool& pool);
    /// The index of a pool's circles or of its crash boxes, brought up to date.
    template <int Axes>
    PoolIndex<Axes>& shapes(const State& state, const Pool& pool);
    /// Likewise, of its centres.
    template <int Axes>
    PoolIndex<Axes>& centres(const State& state, const Pool& pool);

    template <int Axes, typename Test>
    void find_pairs(const State& state, const Pool& a, const Pool& b, const Spend& spend,
                    const HitReceiver& receiver, const Test& test);

    std::shared_ptr<const Layout> layout_;
    std::vector<std::shared_ptr<const Mesh>> meshes_;
    float mesh_limit_; ///< The size of that list.
    std::optional<TerrainDeclaration> terrain_;
    Terrain terrain_view_;
    Wrap wrap_;
    std::optional<std::uint32_t> settings_cell_;
    std::unique_ptr<Caches> caches_;
};

} // namespace afterglow::geometry
