#include "afterglow/render/world_painter.hpp"

#include "world/bodies.hpp"
#include "world/minimap.hpp"

namespace afterglow::render {
namespace {

WorldLayer layer_seen_by(const geometry::Camera& camera) {
    const auto plain = [](const glm::vec3& vector) {
        return std::array{vector.x, vector.y, vector.z};
    };
    return {.eye = plain(camera.eye),
            .right = plain(camera.right),
            .up = plain(camera.up),
            .forward = plain(camera.forward),
            .focal = camera.focal,
            .near = geometry::near_depth,
            .range = camera.range};
}

} // namespace

WorldLayer WorldPainter::paint(geometry::World& world, const State& state, float aspect,
                               Wanted wanted) {
    const geometry::Settings settings = world.settings(state);
    const geometry::Terrain* terrain = world.terrain(state);
    WorldLayer layer = layer_seen_by(geometry::Camera(settings));
    if (terrain != nullptr) {
        layer.size = {static_cast<float>(terrain->width), static_cast<float>(terrain->depth)};
        layer.wraps = terrain->wraps;
        if (wanted.minimap)
            layer.minimap = paint_minimap(*terrain, minimap_);
    }
    if (!wanted.triangles)
        return layer;

    const Sight sight(settings, world.wrap(), aspect);
    Projector projector(sight, vertices_);
    std::optional<Landscape> landscape;
    if (terrain != nullptr)
        landscape.emplace(*terrain, sight, projector).draw();
    for (const Pool& pool : state.layout().pools)
        if (pool.find_field("mesh") != nullptr)
            draw_bodies(world, state, pool, sight, projector, landscape ? &*landscape : nullptr);
    layer.triangles = projector.triangles();
    return layer;
}

} // namespace afterglow::render
