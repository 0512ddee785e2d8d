// Clips and projects triangles of view points, and keeps them for the renderer.
#pragma once

#include "afterglow/render/world_painter.hpp"
#include "world/polygon.hpp"
#include "world/sight.hpp"

namespace afterglow::render {

class Projector {
public:
    /// An outcode has a bit for each plane that a point lies past: the view's four sides, its near
    /// and far planes, and the guard band. These are masks for the first six and the last three.
    enum Outcodes : unsigned { outside = 0x3f, needs_clipping = 0x70 };

    Projector(const Sight& sight, std::vector<WorldVertex>& vertices)
        : range_(sight.camera().range), vertices_(vertices) {}

    List<WorldVertex> triangles() const { return {vertices_.data(), used_}; }

    /// Counts faces against those that a frame may look at. Returns false once there are too many.
    bool spend(std::size_t faces) {
        faces_spent_ += faces;
        return faces_spent_ <= max_world_triangles * 4;
    }

    unsigned outcode(const glm::vec3& point) const {
        const float aside = std::max(std::abs(point.x), std::abs(point.y));
        return bit(point.x < -point.z, 0) | bit(point.x > point.z, 1) | bit(point.y < -point.z, 2) |
               bit(point.y > point.z, 3) | bit(point.z < geometry::near_depth, 4) |
               bit(point.z > range_, 5) | bit(aside > point.z * guard_band, 6);
    }

    /// `sides` is the union of the corners' `outcode`, or 0 if the triangle is known to be in view.
    void add(const glm::vec3& first, const glm::vec3& second, const glm::vec3& third,
             unsigned sides, std::uint32_t color) {
        if ((sides & needs_clipping) != 0)
            add(Polygon(first, second, third), color);
        else
            add(project(first, color), project(second, color), project(third, color));
    }
    /// `lift` brings it that share nearer, to lie on top of a surface in the same plane.
    void add(Polygon polygon, std::uint32_t color, float lift = 0);
    /// A square that faces the camera. `half` is measured as a view point's x and y are.
    void add_square(const glm::vec3& centre, const glm::vec2& half, std::uint32_t color);

private:
    /// The renderer clips to the picture, but loses precision on corners far outside it.
    static constexpr float guard_band = 4;

    static unsigned bit(bool set, unsigned place) { return static_cast<unsigned>(set) << place; }
    static WorldVertex project(const glm::vec3& point, std::uint32_t color) {
        const float nearness = 1 / point.z;
        return {point.x * nearness, point.y * nearness, geometry::near_depth * nearness, color};
    }

    void add(const WorldVertex& first, const WorldVertex& second, const WorldVertex& third) {
        if (used_ == vertices_.size() && !grow())
            return;
        WorldVertex* corners = &vertices_[used_];
        corners[0] = first;
        corners[1] = second;
        corners[2] = third;
        used_ += 3;
    }
    bool grow();

    float range_;
    std::vector<WorldVertex>& vertices_;
    std::size_t used_ = 0;
    std::size_t faces_spent_ = 0;
};

} // namespace afterglow::render
