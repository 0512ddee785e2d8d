// Cuts circles into runs of tiles, and sorts those by row. The lists of one row can then be filled
// while they are in the processor's cache.
#pragma once

#include "frame/growing_buffer.hpp"
#include "frame/tile_grid.hpp"

#include <array>
#include <vector>

namespace afterglow::render {

/// The tiles of one row that one circle touches.
struct TileRun {
    std::uint32_t circle;
    std::uint16_t first_column;
    std::uint16_t end_column;
};

/// The first or the second half of the numbers below `count`.
inline std::pair<std::size_t, std::size_t> half_of(std::size_t count, int half) {
    return {count * half / 2, count * (half + 1) / 2};
}

class TileRuns {
public:
    /// Makes room for the runs of these circles.
    void lay_out(const TileGrid& grid, std::span<const PixelCircle> circles);
    /// Cuts one half of the same circles. Two threads may do a half each.
    void cut(TileGrid grid, std::span<const PixelCircle> circles, int half);

    /// In the order of their circles.
    std::span<const TileRun> in_row(int row) const;
    /// The sum of their lengths.
    std::uint32_t tiles_in_row(int row) const { return rows_[0][row].tiles + rows_[1][row].tiles; }

private:
    struct Row {
        std::uint32_t next_run = 0;
        std::uint32_t tiles = 0;
    };

    GrowingBuffer<TileRun> runs_;
    std::array<std::vector<Row>, 2> rows_; ///< For each half of the circles.
};

} // namespace afterglow::render
