// The one extension of the plugin interface: other ways to do the same, each of which makes Mesa's
// software drivers, llvmpipe and lavapipe, at least 15% faster. No plugin needs it. One that sets
// Device::llvmpipe must have OpenGL 4.5 or quad operations, and its passes differ from frame.hpp's:
//
// - A target of Precision::half is written as a uvec2 of packHalf2x16, red and green first, through
//   an rg32ui view. In SPIR-V the shown image is written as 0xAARRGGBB, through an r32ui view.
// - A pass may load its own pixel of such a target, as last written, from the rg32ui image at
//   `previous_binding`. Unless the target is also among its inputs, that may be the very image
//   that it writes, which halves the memory that a frame goes through.
// - GLSL reads a buffer as a samplerBuffer, and has two inputs from the vertex shader:
//       layout(location = 0) flat in uvec4 first[30];      the start of Frame::uniforms
//       layout(location = 30) noperspective in vec2 place;       from 0 to 1 over the scene
#pragma once

#include "afterglow/render/frame.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace afterglow::render::llvmpipe {

constexpr std::uint32_t previous_binding = 3;

// The rest helps with the overlay. llvmpipe takes two triangles that make an upright rectangle as
// one, and runs no shader for it if it only blends the texels of a blue-first texture. So opaque
// text is drawn from a stamp, a texture whose four channels each hold the coverage, and gets its
// colour, the ink, from the blend constant: stamp * ink + picture * (1 - stamp).

/// A large texture is not worth a copy of four times its size.
constexpr bool has_stamp(const Texture& texture) {
    return texture.format == TextureFormat::coverage && texture.size.area() <= 1 << 20;
}

inline std::vector<std::uint32_t> stamp_of(const Texture& texture) {
    std::vector<std::uint32_t> stamp(texture.pixels, texture.pixels + texture.size.area());
    for (std::uint32_t& texel : stamp)
        texel *= 0x01010101;
    return stamp;
}

constexpr std::array<float, 4> blend_constant(std::uint32_t ink) {
    const auto part = [&](int shift) { return static_cast<float>(ink >> shift & 0xff) / 255; };
    return {part(0), part(8), part(16), 1};
}

/// The colour of the triangle at `first_index`, if it has one, which is opaque, and each texel
/// falls on one pixel. Otherwise 0.
inline std::uint32_t ink_of(const Overlay& overlay, std::uint32_t first_index, Size texture) {
    const auto origin = [&](const OverlayVertex& vertex) {
        return std::array{vertex.x - vertex.u * static_cast<float>(texture.width),
                          vertex.y - vertex.v * static_cast<float>(texture.height)};
    };
    const OverlayVertex& first = overlay.vertices[overlay.indices[first_index]];
    const auto [x, y] = origin(first);
    bool inked = first.color >> 24 == 0xff && x == std::floor(x) && y == std::floor(y);
    for (const std::uint32_t corner : {1, 2}) {
        const OverlayVertex& other = overlay.vertices[overlay.indices[first_index + corner]];
        inked = inked && other.color == first.color && origin(other) == origin(first);
    }
    return inked ? first.color : 0;
}

/// Calls `draw(first_index, index_count, ink)` for each run of a batch's triangles with one ink.
template <typename Draw>
void for_each_run(const OverlayBatch& batch, const Frame& frame, const Draw& draw) {
    constexpr std::uint32_t longest_run = 1020; // llvmpipe finds no rectangles in a longer call.
    constexpr int most_stamped_runs = 128;      // Each change of ink costs it a change of state.
    const Texture& texture = frame.textures[batch.texture];
    const std::uint32_t end = batch.first_index + batch.index_count / 3 * 3;
    int runs = 0;
    const auto ink_at = [&](std::uint32_t index) {
        const bool stamps = has_stamp(texture) && runs < most_stamped_runs;
        return stamps ? ink_of(frame.overlay, index, texture.size) : 0;
    };
    for (std::uint32_t first = batch.first_index, next = first; first < end; first = next, ++runs) {
        const std::uint32_t ink = ink_at(first);
        while (next < std::min(end, first + longest_run) && ink_at(next) == ink)
            next += 3;
        draw(first, next - first, ink);
    }
}

} // namespace afterglow::render::llvmpipe
