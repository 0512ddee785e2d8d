// Axis-aligned boxes in two or three dimensions.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cmath>
#include <limits>

namespace afterglow::geometry {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// An item with a larger coordinate or size than this has no shape. The square of a distance
/// between two others still fits a float.
inline constexpr float max_coordinate = 1e18F;

/// False for NaN too.
inline bool in_range(float value) {
    return std::abs(value) <= max_coordinate;
}

template <int Axes>
using Point = glm::vec<Axes, float>;

template <int Axes>
bool in_range(const Point<Axes>& point) {
    return in_range(point[0]) && in_range(point[1]) && in_range(point[Axes - 1]);
}

/// A point on its surface is inside. By default it is empty, and adding to it gives what was added.
template <int Axes>
struct Box {
    Point<Axes> low{infinity};
    Point<Axes> high{-infinity};

    bool empty() const { return !(low.x <= high.x); }
    Point<Axes> centre() const { return (low + high) * 0.5F; }
    Point<Axes> size() const { return high - low; }
    /// How far it reaches from the origin along each axis.
    Point<Axes> farthest() const { return glm::max(glm::abs(low), glm::abs(high)); }
    Box moved(const Point<Axes>& offset) const { return {low + offset, high + offset}; }

    void add(const Point<Axes>& point) { add(Box{point, point}); }
    void add(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    bool operator==(const Box&) const = default;
};

} // namespace afterglow::geometry
