#include "files/texture.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>

namespace afterglow::geometry {
namespace {

constexpr int texel_bytes = 3;

std::size_t texel_along(float place, int size, Tiling tiling) {
    double texel = std::isfinite(place) ? std::floor(double{place} * size) : 0;
    if (tiling != Tiling::clamp) {
        const double period = tiling == Tiling::mirror ? 2 * size : size;
        texel -= std::floor(texel / period) * period;
        if (texel >= size)
            texel = period - 1 - texel;
    }
    return static_cast<std::size_t>(std::clamp(texel, 0.0, size - 1.0));
}

} // namespace

Texture::Texture(std::string_view file) : bytes_(nullptr, stbi_image_free) {
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto length = static_cast<int>(file.size());
    if (stbi_info_from_memory(bytes, length, &size_.x, &size_.y, nullptr) != 0) {
        // A BMP that is stored from the top down states a negative height.
        if (size_.x > max_texture_side || size_.y > max_texture_side || size_.y < -max_texture_side)
            throw Error(fmt::format("it is over {} pixels a side", max_texture_side));
        bytes_.reset(
            stbi_load_from_memory(bytes, length, &size_.x, &size_.y, nullptr, texel_bytes));
    }
    if (!bytes_ || texels() == 0)
        throw Error("it is damaged, or of an unknown format", "save it as a PNG or a JPEG");
}

glm::vec3 Texture::at(glm::vec2 place, std::array<Tiling, 2> tiling, bool upwards) const {
    const std::size_t column = texel_along(place.x, size_.x, tiling[0]);
    const std::size_t row = texel_along(place.y, size_.y, tiling[1]);
    const unsigned char* texel =
        bytes_.get() + ((upwards ? size_.y - 1 - row : row) * size_.x + column) * texel_bytes;
    return glm::vec3(texel[0], texel[1], texel[2]) / 255.0F;
}

} // namespace afterglow::geometry
