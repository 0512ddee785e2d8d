#include "afterglow/geometry/shapes.hpp"

#include "world/angles.hpp"

#include <numbers>

namespace afterglow::geometry {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

/// Directions in the x-z plane, anticlockwise from above.
using Ring = std::vector<glm::vec2>;

Ring round_ring(int sides) {
    Ring ring;
    for (int side = 0; side < sides; ++side) {
        const Angle angle(2 * half_turn * static_cast<float>(side) / static_cast<float>(sides));
        ring.emplace_back(angle.sine, angle.cosine);
    }
    return ring;
}

Ring square_ring() {
    return {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
}

/// Sweeps a profile of (radius, y), from the bottom up, around a ring, and closes both ends.
MeshParts lathe(const Ring& ring, const std::vector<glm::vec2>& profile) {
    MeshParts parts;
    const auto corner = [&](std::size_t step, std::size_t side) {
        const glm::vec2 out = ring[side % ring.size()] * profile[step].x;
        return glm::vec3(out.x, profile[step].y, out.y);
    };
    const std::size_t top = profile.size() - 1;
    for (std::size_t side = 0; side < ring.size(); ++side) {
        for (std::size_t step = 0; step < top; ++step) {
            const glm::vec3 first = corner(step, side);
            const glm::vec3 opposite = corner(step + 1, side + 1);
            if (profile[step].x > 0)
                parts.faces.push_back({{first, corner(step, side + 1), opposite}});
            if (profile[step + 1].x > 0)
                parts.faces.push_back({{first, opposite, corner(step + 1, side)}});
        }
        if (side >= 2 && profile[0].x > 0)
            parts.faces.push_back({{corner(0, 0), corner(0, side), corner(0, side - 1)}});
        if (side >= 2 && profile[top].x > 0)
            parts.faces.push_back({{corner(top, 0), corner(top, side - 1), corner(top, side)}});
    }
    return parts;
}

MeshParts prism(const Ring& ring) {
    return lathe(ring, {{0.5F, -0.5F}, {0.5F, 0.5F}});
}

MeshParts spike(const Ring& ring) {
    return lathe(ring, {{0.5F, -0.5F}, {0, 0.5F}});
}

} // namespace

MeshParts cube() {
    return prism(square_ring());
}

MeshParts pyramid() {
    return spike(square_ring());
}

MeshParts cone(int sides) {
    return spike(round_ring(sides));
}

MeshParts cylinder(int sides) {
    return prism(round_ring(sides));
}

MeshParts plane() {
    MeshParts parts;
    std::vector<glm::vec3> outline;
    for (const glm::vec2& corner : square_ring())
        outline.emplace_back(corner.x / 2, 0, corner.y / 2);
    parts.add_polygon(outline, {.two_sided = true});
    return parts;
}

MeshParts sphere(int sides) {
    const int bands = (sides + 3) / 4 * 2; // Even, so that a ring lies on the equator.
    std::vector<glm::vec2> profile{{0, -0.5F}};
    for (int band = 1; band < bands; ++band) {
        const Angle angle(half_turn * static_cast<float>(band) / static_cast<float>(bands));
        profile.emplace_back(angle.sine / 2, -angle.cosine / 2);
    }
    profile.emplace_back(0, 0.5F);
    return lathe(round_ring(sides), profile);
}

} // namespace afterglow::geometry
