// Sorts pools into screen tiles, so that a pixel looks only at the items near it. Each tile has a
// list with a copy of every item that may cover it, in pool order; the shader makes the exact test.
#pragma once

#include "afterglow/core/state.hpp"
#include "frame/growing_buffer.hpp"
#include "frame/second_thread.hpp"
#include "frame/tile_runs.hpp"
#include "wiring/wiring.hpp"

#include <array>

namespace afterglow::render {

/// From game space to the scene's pixels, as `frag_point` in afterglow.glsl has it.
struct PixelSpace {
    Size size;
    float view_x = 0;
    float view_y = 0;
    float pixels_per_unit = 1;
};

/// The uniform by which a shader finds a pool's lists. For `each` it is the first tile, the
/// columns, the rows and the tiles' shift. For `all_of` it is where the one list begins and ends.
using ListShape = std::array<std::int32_t, 4>;

class TileBins {
public:
    explicit TileBins(const Device& device);

    /// Forgets the last frame.
    void begin(const PixelSpace& space);
    ListShape add(const State& state, const PoolNeed& need, const PoolSource& source);
    /// Call after the last pool.
    void end();

    /// For each tile, the texels at which its list begins and ends.
    TexelBuffer tiles() const { return {TexelFormat::rg32ui, tiles_.bytes()}; }
    TexelBuffer items() const { return {TexelFormat::rgba32f, items_.bytes()}; }

private:
    struct alignas(16) Texel {
        float values[4];
    };
    struct Bounds {
        std::uint32_t begin;
        std::uint32_t end;
    };
    using Circle = PixelCircle;

    ListShape add_all(const State& state, const PoolNeed& need, const PoolSource& source);
    std::span<const Circle> find_visible(const State& state, const PoolNeed& need,
                                         const PoolSource& source);
    /// Writes the entries of one half of the circles.
    void read_entries(const State& state, const PoolSource& source, std::span<const Circle> circles,
                      std::uint32_t texels, int half);
    void make_lists(const TileGrid& grid, std::uint32_t texels);
    /// Fills a row's lists from the texel `begin` on, and notes where each lies.
    void fill_row(std::span<const TileRun> runs, std::uint32_t texels, std::uint32_t begin,
                  std::span<Bounds> tiles);
    /// Calls `job(0)` and `job(1)`, at the same time if they are long enough to gain by it.
    template <typename Job>
    void in_halves(bool long_enough, const Job& job);

    PixelSpace space_;
    std::size_t texel_limit_;  ///< Tiles grow where that keeps all lists within it.
    unsigned shading_threads_; ///< Of llvmpipe, or 0.
    bool has_two_cores_ = std::thread::hardware_concurrency() > 1;
    std::size_t widest_entry_ = 0;
    GrowingBuffer<Bounds> tiles_;
    GrowingBuffer<Texel> items_;
    GrowingBuffer<Circle> circles_;
    GrowingBuffer<Texel> entries_; ///< One for each circle, to be copied into its lists.
    TileRuns runs_;
    std::unique_ptr<SecondThread> second_thread_;
};

} // namespace afterglow::render
