#include "world/projector.hpp"

namespace afterglow::render {

bool Projector::grow() {
    vertices_.resize(std::clamp<std::size_t>(used_ * 2, 3 * 1024, 3 * max_world_triangles));
    if (used_ < vertices_.size())
        return true;
    faces_spent_ = max_world_triangles * 4;
    return false;
}

void Projector::add(Polygon polygon, std::uint32_t color, float lift) {
    unsigned any = 0;
    unsigned all = outside;
    for (const glm::vec3& corner : polygon.corners()) {
        any |= outcode(corner);
        all &= outcode(corner);
    }
    if (all != 0)
        return;
    if ((any & needs_clipping) != 0) {
        polygon.cut({0, 0, 1}, geometry::near_depth);
        polygon.cut({0, 0, -1}, -range_);
        for (const float side : {-1.0F, 1.0F}) {
            polygon.cut({side, 0, guard_band}, 0);
            polygon.cut({0, side, guard_band}, 0);
        }
    }
    const auto corner = [&](std::size_t index) {
        glm::vec3 point = polygon.corners()[index];
        point.z = std::max(point.z, geometry::near_depth);
        WorldVertex vertex = project(point, color);
        vertex.depth = std::min(vertex.depth * (1 + lift), 1.0F);
        return vertex;
    };
    for (std::size_t index = 2; index < polygon.corners().size(); ++index)
        add(corner(0), corner(index - 1), corner(index));
}

void Projector::add_square(const glm::vec3& centre, const glm::vec2& half, std::uint32_t color) {
    if (centre.z < geometry::near_depth || centre.z > range_)
        return;
    const WorldVertex middle = project(centre, color);
    const glm::vec2 size = half / centre.z;
    const auto corner = [&](float x, float y) {
        return WorldVertex{std::clamp(middle.x + size.x * x, -guard_band, guard_band),
                           std::clamp(middle.y + size.y * y, -guard_band, guard_band), middle.depth,
                           color};
    };
    // At a pixel or two across, one triangle of the same area looks the same and costs half.
    if (size.y < 0.003F)
        return add(corner(-1.5F, -0.9F), corner(1.5F, -0.9F), corner(0, 1.8F));
    add(corner(-1, -1), corner(1, -1), corner(1, 1));
    add(corner(-1, -1), corner(1, 1), corner(-1, 1));
}

} // namespace afterglow::render
