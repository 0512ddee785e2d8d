#include "world/sight.hpp"

#include <glm/matrix.hpp>

namespace afterglow::render {

Sight::Sight(const geometry::Settings& settings, const geometry::Wrap& wrap, float aspect)
    : camera_(settings), wrap_(wrap) {
    using geometry::in_range;
    camera_.eye = wrap.place(camera_.eye);
    if (wrap)
        periods_per_unit_ = {1 / wrap.width, 0, 1 / wrap.depth};
    focal_ = {camera_.focal / aspect, camera_.focal};
    to_view_ =
        transpose(glm::mat3(camera_.right * focal_.x, camera_.up * focal_.y, camera_.forward));
    margin_ = {length(glm::vec2(focal_.x, 1)), length(glm::vec2(focal_.y, 1))};

    const glm::vec3 ahead = camera_.eye + camera_.forward * camera_.range;
    const glm::vec3 across = camera_.right * (camera_.range / focal_.x);
    const glm::vec3 above = camera_.up * (camera_.range / focal_.y);
    pyramid_ = {camera_.eye, ahead - across - above, ahead + across - above, ahead + across + above,
                ahead - across + above};
    for (const glm::vec3& corner : pyramid_)
        bounds_.add(corner);

    patch_ = {glm::vec2(-geometry::infinity), glm::vec2(geometry::infinity)};
    if (settings.patch_size.x > 0 && settings.patch_size.y > 0 && in_range(settings.patch_centre)) {
        const glm::vec3 given(settings.patch_centre.x, 0, settings.patch_centre.y);
        const glm::vec3 centre = wrap ? camera_.eye + wrap.step(given - camera_.eye) : given;
        patch_ = geometry::Box<2>{settings.patch_size * -0.5F, settings.patch_size * 0.5F}.moved(
            {centre.x, centre.z});
        bounds_.low = glm::max(bounds_.low, {patch_.low.x, -geometry::infinity, patch_.low.y});
        bounds_.high = glm::min(bounds_.high, {patch_.high.x, geometry::infinity, patch_.high.y});
    }

    ambient_ = settings.ambient > 0 ? std::min(settings.ambient, 1.0F) : 0;
    const float strength = in_range(settings.light) ? length(settings.light) : 0;
    light_ = (strength > 0 ? settings.light / strength : glm::vec3(0, 1, 0)) * (1 - ambient_);

    const bool fog_set = in_range(settings.fog_start) && settings.fog_end > settings.fog_start;
    fog_start_ = fog_set ? settings.fog_start : 0;
    fog_rate_ =
        1 / std::max((fog_set ? settings.fog_end : camera_.range * 1.25F) - fog_start_, 1e-3F);
    fog_color_ = geometry::channels(geometry::to_color(settings.fog_color));
}

} // namespace afterglow::render
