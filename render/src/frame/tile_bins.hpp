// Sorts pools into screen tiles, so that a pixel looks only at the items near it. Each tile has a
// list with a copy of every item that may cover it, in pool order; the shader makes the exact test.
#pragma once

#include "afterglow/core/state.hpp"
#include "frame/growing_buffer.hpp"
#include "shader/wiring.hpp"

#include <array>

namespace afterglow::render {

/// From game space to the scene's pixels, as `frag_point` in afterglow.glsl has it.
struct PixelSpace {
    Size size;
    float view_x = 0;
    float view_y = 0;
    float pixels_per_unit = 1;
};

/// What the shader knows of one pool's lists: see `ag_list_at`. For `all_of`, where its one list
/// begins and ends.
using ListShape = std::array<std::int32_t, 4>;

class TileBins {
public:
    /// Forgets the last frame. Tiles grow where that keeps all lists within `texel_limit`.
    void begin(const PixelSpace& space, std::size_t texel_limit);
    ListShape add(const State& state, const PoolNeed& need, const PoolSource& source);
    /// Call after the last pool.
    void end();

    /// For each tile, the texel at which its list begins; the next number is where it ends.
    TexelBuffer tiles() const;
    TexelBuffer items() const;

private:
    struct alignas(16) Texel {
        float values[4];
    };
    /// In pixels.
    struct Circle {
        float x;
        float y;
        float radius;
        Slot slot;
    };
    class Grid;

    ListShape add_all(const State& state, const PoolNeed& need, const PoolSource& source);
    std::span<const Circle> find_visible(const State& state, const PoolNeed& need,
                                         const PoolSource& source);
    Grid choose_grid(std::span<const Circle> circles, std::size_t texels) const;
    void read_item(const State& state, const PoolSource& source, Slot slot, Texel* entry) const;

    PixelSpace space_;
    std::size_t texel_limit_ = 0;
    std::size_t widest_entry_ = 0;
    GrowingBuffer<std::uint32_t> tiles_;
    GrowingBuffer<Texel> items_;
    GrowingBuffer<Circle> circles_;
    GrowingBuffer<Texel> entry_;
};

} // namespace afterglow::render
