// Pictures in memory: a game's sprites, and screenshots on their way out.
#pragma once

#include "afterglow/render/frame.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace afterglow::render {

struct Image {
    static constexpr int channels = 4;

    Size size;
    std::vector<std::uint8_t> pixels; ///< RGBA. A shader samples the first row at v = 0.
    std::uint64_t revision = 0;       ///< For Texture::revision.

    Texture texture() const { return {revision, size, TextureFormat::rgba, pixels.data()}; }
};

/// The bytes of a PNG file for RGBA pixels whose top row is first.
std::string encode_png(Size size, std::span<const std::uint8_t> pixels);

/// A Texture::revision that this process has not given out before.
std::uint64_t new_texture_revision();

} // namespace afterglow::render
