// The camera of the 3D world, and the way from a point of the world to the screen.
#pragma once

#include "afterglow/geometry/settings.hpp"

#include <glm/geometric.hpp>

namespace afterglow::geometry {

inline constexpr float near_depth = 0.1F;
inline constexpr float max_range = 100'000;

/// Right-handed: looking along -z with y up, x is to the right.
struct Camera {
    /// Any settings give a usable camera, NaN included.
    explicit Camera(const Settings& settings);

    glm::vec3 eye;
    glm::vec3 right;
    glm::vec3 up;
    glm::vec3 forward;
    float focal; ///< The depth at which one unit of the world is one unit of game space.
    float range; ///< Nothing deeper is drawn.

    /// An offset from the eye as the camera has it. Game space is x / z and y / z; z is the depth.
    glm::vec3 view(const glm::vec3& offset) const {
        return {dot(offset, right) * focal, dot(offset, up) * focal, dot(offset, forward)};
    }
};

} // namespace afterglow::geometry
