#include "afterglow/geometry/world.hpp"

#include "world/caches.hpp"

#include <cstring>

namespace afterglow::geometry {

World::World(std::shared_ptr<const Layout> layout, std::vector<std::shared_ptr<const Mesh>> meshes,
             std::optional<TerrainDeclaration> terrain)
    : layout_(std::move(layout)), meshes_(std::move(meshes)),
      mesh_limit_(static_cast<float>(meshes_.size())), terrain_(terrain),
      caches_(std::make_unique<Caches>()) {
    caches_->pools.resize(layout_->pools.size());
    if (const Array* first = layout_->find_array(setting_names.front()))
        settings_cell_ = first->offset;
    if (!terrain_)
        return;
    check_terrain(*layout_, *terrain_);
    const Array& heights = layout_->arrays[terrain_->heights];
    terrain_view_ = {.width = static_cast<int>(heights.width),
                     .depth = static_cast<int>(heights.height),
                     .wraps = terrain_->wraps,
                     .checker = terrain_->checker};
    if (terrain_->wraps)
        wrap_ = {static_cast<float>(heights.width), static_cast<float>(heights.height)};
}

World::~World() = default;

Settings World::settings(const State& state) const {
    Settings values;
    if (settings_cell_)
        std::memcpy(static_cast<void*>(&values), state.cells() + *settings_cell_, sizeof values);
    return values;
}

void World::change_settings(State& state, const Settings& settings) const {
    if (settings_cell_)
        std::memcpy(state.cells() + *settings_cell_, &settings, sizeof settings);
}

const Terrain* World::terrain(const State& state) {
    if (!terrain_)
        return nullptr;
    terrain_view_.heights = state.values(layout_->arrays[terrain_->heights]).data();
    if (terrain_->colors)
        terrain_view_.colors = state.values(layout_->arrays[*terrain_->colors]).data();
    Water water = terrain_->water;
    if (settings_cell_) {
        // Scripts ask for the ground very often, so only these three settings are read.
        const float* const now = state.cells() + *settings_cell_;
        if (now[offsetof(Settings, water_changed) / sizeof(float)] != 0) {
            water = {now[offsetof(Settings, water_level) / sizeof(float)],
                     to_color(now[offsetof(Settings, water_color) / sizeof(float)])};
        }
    }
    terrain_view_.water = {std::abs(water.level) <= max_height ? water.level : -infinity,
                           water.color};
    return &terrain_view_;
}

World::PoolCache& World::cache(const State& state, const Pool& pool) {
    std::unique_ptr<PoolCache>& known = caches_->pools[&pool - state.layout().pools.data()];
    if (!known)
        known = std::make_unique<PoolCache>();
    if (known->cells != state.cells()) {
        known->cells = state.cells();
        known->items = Items(state, pool);
    }
    return *known;
}

const Items& World::items(const State& state, const Pool& pool) {
    return cache(state, pool).items;
}

} // namespace afterglow::geometry
