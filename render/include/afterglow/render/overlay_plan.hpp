// How a software driver draws the overlay fastest. llvmpipe takes two triangles that make an
// upright rectangle as one, and needs no shader for it if it only blends the texels of a blue-first
// texture. So a batch with an `ink` is drawn from a stamp, whose four channels each hold the
// coverage, and gets its colour from the blend constant: stamp * ink + picture * (1 - stamp).
#pragma once

#include "afterglow/render/frame.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace afterglow::render {

/// Calls `draw(first_index, index_count)` for each piece of a batch. llvmpipe finds no rectangles
/// in a call so long that it splits it by itself.
template <typename Draw>
void for_each_piece(const OverlayBatch& batch, bool software, const Draw& draw) {
    const std::uint32_t most = software ? 1020 : batch.index_count;
    for (std::uint32_t done = 0; done < batch.index_count; done += most)
        draw(batch.first_index + done, std::min(most, batch.index_count - done));
}

/// A large texture is not worth a copy of four times its size.
constexpr bool is_stamped(const OverlayBatch& batch, const Frame& frame, bool software) {
    const Texture& texture = frame.textures[batch.texture];
    return software && batch.ink != 0 && texture.format == TextureFormat::coverage &&
           texture.size.area() <= 1 << 20;
}

inline std::vector<std::uint32_t> stamp_of(const Texture& texture) {
    std::vector<std::uint32_t> stamp(texture.pixels, texture.pixels + texture.size.area());
    for (std::uint32_t& texel : stamp)
        texel *= 0x01010101;
    return stamp;
}

constexpr std::array<float, 4> blend_constant(const OverlayBatch& batch) {
    const auto part = [&](int shift) {
        return static_cast<float>(batch.ink >> shift & 0xff) / 255;
    };
    return {part(0), part(8), part(16), 1};
}

} // namespace afterglow::render
