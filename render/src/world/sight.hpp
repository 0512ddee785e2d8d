// What the camera can see, and how it is lit.
//
// In a wrapping world the eye is first brought into the terrain, and all else is placed around it.
// A view point has the picture's x / z and y / z, each from -1 to 1, and its depth as z.
#pragma once

#include "afterglow/geometry/world.hpp"

#include <algorithm>

namespace afterglow::render {

class Sight {
public:
    Sight(const geometry::Settings& settings, const geometry::Wrap& wrap, float aspect);

    const geometry::Camera& camera() const { return camera_; }
    /// What a length of 1 across the view and up it is to a view point.
    const glm::vec2& focal() const { return focal_; }
    /// From a direction in the world to one in the view.
    const glm::mat3& to_view() const { return to_view_; }
    glm::vec3 view(const glm::vec3& point) const { return to_view_ * (point - camera_.eye); }

    /// The eye, then the far corners of the view in order around it.
    const std::array<glm::vec3, 5>& pyramid() const { return pyramid_; }
    /// The x and z outside which nothing is drawn. Infinite if the script set no patch.
    const geometry::Box<2>& patch() const { return patch_; }
    /// Holds all that can be seen.
    const geometry::Box<3>& bounds() const { return bounds_; }

    /// Whether a ball around a view point may reach into the picture.
    bool sees(const glm::vec3& centre, float radius) const {
        return centre.z + radius > geometry::near_depth && centre.z - radius < camera_.range &&
               std::abs(centre.x) - centre.z < radius * margin_.x &&
               std::abs(centre.y) - centre.z < radius * margin_.y;
    }

    /// Whether that ball lies wholly inside it.
    bool holds(const glm::vec3& centre, float radius) const {
        return centre.z - radius > geometry::near_depth && centre.z + radius < camera_.range &&
               centre.z - std::abs(centre.x) > radius * margin_.x &&
               centre.z - std::abs(centre.y) > radius * margin_.y;
    }

    /// Calls `visit` with each place in the patch where an item within `reach` of `position` shows.
    template <typename Visit>
    void each_copy(const glm::vec3& position, float reach, const Visit& visit) const {
        const auto visit_in_patch = [&](const glm::vec3& copy) {
            if (copy.x >= patch_.low.x && copy.x <= patch_.high.x && copy.z >= patch_.low.y &&
                copy.z <= patch_.high.y)
                visit(copy);
        };
        if (!wrap_)
            return visit_in_patch(position);
        const glm::vec3 home = wrap_.place(position);
        const auto [first_x, last_x] = copies(0, home.x, reach);
        const auto [first_z, last_z] = copies(2, home.z, reach);
        for (int z = first_z; z <= last_z; ++z)
            for (int x = first_x; x <= last_x; ++x)
                visit_in_patch(home + glm::vec3(x, 0, z) * glm::vec3(wrap_.width, 0, wrap_.depth));
    }

    /// The share of its colour that a face with this normal shows.
    float light(const glm::vec3& normal) const {
        return ambient_ + std::max(0.0F, dot(normal, light_));
    }
    /// Red, green and blue up to 255 as they look from `depth` away, packed for a WorldVertex.
    std::uint32_t shade(const glm::vec3& color, float depth) const {
        const float fog = std::clamp((depth - fog_start_) * fog_rate_, 0.0F, 1.0F);
        const glm::ivec3 bytes(color + (fog_color_ - color) * fog + 0.5F);
        return 0xff000000 | bytes.z << 16 | bytes.y << 8 | bytes.x;
    }

private:
    /// The periods by which a coordinate may be shifted and still be in sight.
    std::pair<int, int> copies(int axis, float home, float reach) const {
        constexpr float most = 16;
        const float first =
            std::clamp((bounds_.low[axis] - reach - home) * periods_per_unit_[axis], -most, most);
        const float last =
            std::clamp((bounds_.high[axis] + reach - home) * periods_per_unit_[axis], -most, most);
        // Rounds the first up and the last down, by truncating numbers that cannot be negative.
        return {static_cast<int>(most) - static_cast<int>(most - first),
                static_cast<int>(most + last) - static_cast<int>(most)};
    }

    geometry::Camera camera_;
    geometry::Wrap wrap_;
    glm::vec3 periods_per_unit_{0};
    glm::vec2 focal_;
    glm::mat3 to_view_;
    glm::vec2 margin_;
    std::array<glm::vec3, 5> pyramid_;
    geometry::Box<2> patch_;
    geometry::Box<3> bounds_;
    glm::vec3 light_;
    float ambient_;
    float fog_start_;
    float fog_rate_;
    glm::vec3 fog_color_;
};

} // namespace afterglow::render
