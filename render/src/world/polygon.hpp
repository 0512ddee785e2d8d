// A small convex polygon that can be cut by planes.
#pragma once

#include "afterglow/geometry/box.hpp"

#include <array>
#include <span>

namespace afterglow::render {

class Polygon {
public:
    Polygon(const glm::vec3& first, const glm::vec3& second, const glm::vec3& third) {
        corners_[0] = first;
        corners_[1] = second;
        corners_[2] = third;
    }

    bool empty() const { return count_ < 3; }
    std::span<glm::vec3> corners() { return {corners_.data(), count_}; }
    std::span<const glm::vec3> corners() const { return {corners_.data(), count_}; }

    /// Keeps the part where `dot(normal, point) >= least`.
    void cut(const glm::vec3& normal, float least);
    /// Keeps the part whose x and z lie in `area`.
    void cut(const geometry::Box<2>& area);

private:
    std::array<glm::vec3, 16> corners_;
    std::size_t count_ = 3;
};

} // namespace afterglow::render
