// An image from which faces take their colours, as they do from a palette.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <memory>
#include <string_view>

namespace afterglow::geometry {

inline constexpr int max_texture_side = 8192;

/// What lies beyond an image's edge.
enum class Tiling { repeat, clamp, mirror };

class Texture {
public:
    /// Throws an Error unless `file` is a whole image of a common format.
    explicit Texture(std::string_view file);

    std::size_t texels() const { return static_cast<std::size_t>(size_.x) * size_.y; }
    /// The colour of the one texel at `place`, from 0 to 1. The image reaches from (0, 0) at its
    /// top left, or with `upwards` its bottom left, to (1, 1).
    glm::vec3 at(glm::vec2 place, std::array<Tiling, 2> tiling, bool upwards) const;

private:
    glm::ivec2 size_{0};
    std::unique_ptr<unsigned char, void (*)(void*)> bytes_;
};

} // namespace afterglow::geometry
