// What a script has said of its 3D world: camera, light, fog, patch and water. These are hidden
// variables of the state, so that they rewind and reset with it.
#pragma once

#include "afterglow/core/state.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <string_view>

namespace afterglow::geometry {

/// Values as the script gave them, so any of them may be NaN.
struct Settings {
    glm::vec3 eye{0, 5, 10};
    glm::vec3 target{0, 0, 0};
    float field_of_view = 1;
    float range = 100;

    glm::vec3 light{-0.4F, 0.8F, 0.45F}; ///< Towards the light.
    float ambient = 0.35F;

    float fog_start = 0;
    float fog_end = 0; ///< If not past the start, the fog follows the range.
    float fog_color = 0;

    glm::vec2 patch_centre{0, 0};
    glm::vec2 patch_size{0, 0}; ///< If not positive, there is no patch.

    float water_changed = 0; ///< Whether the next two replace those declared.
    float water_level = 0;
    float water_color = 0;
};

/// The variables that hold the Settings. A layout has all of them, in this order, or none.
inline constexpr auto setting_names = std::to_array<std::string_view>(
    {"world.eye_x",     "world.eye_y",       "world.eye_z",         "world.target_x",
     "world.target_y",  "world.target_z",    "world.field_of_view", "world.range",
     "world.light_x",   "world.light_y",     "world.light_z",       "world.ambient",
     "world.fog_start", "world.fog_end",     "world.fog_color",     "world.patch_x",
     "world.patch_z",   "world.patch_width", "world.patch_depth",   "world.water_changed",
     "world.water",     "world.water_color"});
static_assert(sizeof(Settings) == setting_names.size() * sizeof(float));

} // namespace afterglow::geometry
