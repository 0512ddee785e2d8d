// Colours as scripts hold them: the whole number 0xRRGGBB.
#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

namespace afterglow::geometry {

using Color = std::uint32_t;

/// Any value of a script as a colour. NaN and negative values are 0.
inline Color to_color(float value) {
    return value > 0 ? static_cast<Color>(value < 0xffffff ? value : 0xffffff) : 0;
}

/// Red, green and blue from 0 to 255.
inline glm::vec3 channels(Color color) {
    return glm::ivec3(color >> 16 & 255, color >> 8 & 255, color & 255);
}

inline Color from_channels(const glm::vec3& values) {
    const auto byte = [](float value) {
        return static_cast<Color>(value > 0 ? (value < 255 ? value + 0.5F : 255) : 0);
    };
    return byte(values.x) << 16 | byte(values.y) << 8 | byte(values.z);
}

} // namespace afterglow::geometry
