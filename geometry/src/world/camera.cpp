#include "afterglow/geometry/camera.hpp"

#include "afterglow/geometry/box.hpp"
#include "world/angles.hpp"

#include <algorithm>
#include <numbers>

namespace afterglow::geometry {
namespace {

glm::vec3 direction_or(const glm::vec3& offset, const glm::vec3& fallback) {
    const float size = in_range(offset) ? length(offset) : 0;
    return size > 1e-12F ? offset / size : fallback;
}

} // namespace

Camera::Camera(const Settings& settings) {
    constexpr float pi = std::numbers::pi_v<float>;
    const Settings usual;
    eye = in_range(settings.eye) ? settings.eye : usual.eye;
    forward = direction_or(settings.target - eye, {0, 0, -1});
    right = direction_or({-forward.z, 0, forward.x}, {1, 0, 0});
    up = cross(right, forward);

    float field = settings.field_of_view > 0 ? settings.field_of_view : usual.field_of_view;
    if (field > pi)
        field *= pi / 180;
    const Angle half(std::clamp(field, 0.001F, 3.0F) / 2);
    focal = half.cosine / half.sine;
    range = settings.range > near_depth ? std::min(settings.range, max_range) : usual.range;
}

} // namespace afterglow::geometry
