// Sorts pools into screen tiles, so that a pixel looks only at the items near it. Each tile has a
// list with a copy of every item that may cover it, in pool order; the shader makes the exact test.
#pragma once

#include "afterglow/core/state.hpp"
#include "frame/growing_buffer.hpp"
#include "frame/second_thread.hpp"
#include "frame/tile_grid.hpp"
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
    explicit TileBins(const Device& device);

    /// Forgets the last frame.
    void begin(const PixelSpace& space);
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
    using Circle = PixelCircle;

    ListShape add_all(const State& state, const PoolNeed& need, const PoolSource& source);
    std::span<const Circle> find_visible(const State& state, const PoolNeed& need,
                                         const PoolSource& source);
    TileGrid choose_grid(std::span<const Circle> circles, std::size_t texels) const;
    bool gains_from_fine_tiles(std::span<const Circle> circles) const;
    /// Makes room for every list. Returns where each begins, in an array that `tiles` refers to.
    std::uint32_t* lay_out_lists(const TileGrid& grid, std::span<const Circle> circles,
                                 std::uint32_t texels);
    void read_item(const State& state, const PoolSource& source, Slot slot, Texel* entry) const;

    PixelSpace space_;
    std::size_t texel_limit_;  ///< Tiles grow where that keeps all lists within it.
    unsigned shading_threads_; ///< Of a software device, or 0.
    std::size_t widest_entry_ = 0;
    GrowingBuffer<std::uint32_t> tiles_;
    GrowingBuffer<Texel> items_;
    GrowingBuffer<Circle> circles_;
    GrowingBuffer<std::uint32_t> changes_;
    GrowingBuffer<Texel> entries_; ///< Room for each thread to put one entry together.
    std::unique_ptr<SecondThread> second_thread_;
};

} // namespace afterglow::render
