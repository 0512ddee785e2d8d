// The arithmetic of a world whose x and z repeat.
#pragma once

#include "afterglow/geometry/box.hpp"

#include <algorithm>

namespace afterglow::geometry {

/// `value` brought into [0, period]. A period of 0 never repeats.
inline float wrapped(float value, float period) {
    if (period == 0 || (value >= 0 && value < period))
        return value;
    const double whole = std::floor(static_cast<double>(value) / period) * period;
    return std::clamp(static_cast<float>(value - whole), 0.0F, period);
}

/// The smallest step that leads to the same place as `step`.
inline float shortest(float step, float period) {
    if (period == 0 || std::abs(step) <= period / 2)
        return step;
    const float forward = wrapped(step, period);
    return forward > period / 2 ? forward - period : forward;
}

struct Wrap {
    float width = 0; ///< The period along x, or 0.
    float depth = 0; ///< Along z.

    explicit operator bool() const { return width > 0; }
    glm::vec3 place(const glm::vec3& point) const {
        return {wrapped(point.x, width), point.y, wrapped(point.z, depth)};
    }
    glm::vec3 step(const glm::vec3& offset) const {
        return {shortest(offset.x, width), offset.y, shortest(offset.z, depth)};
    }
};

} // namespace afterglow::geometry
