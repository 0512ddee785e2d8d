#include "afterglow/geometry/world.hpp"

#include "world/caches.hpp"

#include <cstring>

namespace afterglow::geometry {

World::World(std::shared_ptr<const Layout> layout, std::vector<std::shared_ptr<const Mesh>> meshes,
             std::optional<TerrainDeclaration> terrain)
    : layout_(std::move(layout)), meshes_(std::move(meshes)), terrain_(terrain),
      caches_(std::make_unique<Caches>()) {
    caches_->pools.resize(layout_->pools.size());
    if (const Array* first = layout_->find_array(setting_names.front()))
        settings_cell_ = first->offset;
    if (!terrain_)
        return;
    check_terrain(*layout_, *terrain_);
    const Array& heights = layout_->arrays[terrain_->heights];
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

std::optional<Terrain> World::terrain(const State& state) const {
    if (!terrain_)
        return std::nullopt;
    const Array& heights = layout_->arrays[terrain_->heights];
    Terrain view{.heights = state.values(heights).data(),
                 .width = static_cast<int>(heights.width),
                 .depth = static_cast<int>(heights.height),
                 .wraps = terrain_->wraps,
                 .water = terrain_->water,
                 .checker = terrain_->checker};
    if (terrain_->colors)
        view.colors = state.values(layout_->arrays[*terrain_->colors]).data();
    if (const Settings now = settings(state); now.water_changed != 0)
        view.water = {now.water_level, to_color(now.water_color)};
    if (!(std::abs(view.water.level) <= max_mesh_coordinate))
        view.water.level = -infinity;
    return view;
}

const Mesh* World::mesh(float number) const {
    const bool known = number >= 0 && number < static_cast<float>(meshes_.size());
    return known ? meshes_[static_cast<std::uint32_t>(number)].get() : nullptr;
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
