#include "frame/tile_runs.hpp"

#include <utility>

namespace afterglow::render {

void TileRuns::lay_out(const TileGrid& grid, std::span<const PixelCircle> circles) {
    // A circle marks only where its rows begin and end; a running sum then counts those of each.
    // Until that sum replaces them with places in `runs_`, the marks are kept in `next_run`.
    for (const int half : {0, 1}) {
        std::vector<Row>& rows = rows_[half];
        rows.assign(grid.rows + 1, {});
        for (auto [index, end] = half_of(circles.size(), half); index < end; ++index) {
            const TileRange touched = grid.rows_of(circles[index]);
            ++rows[touched.first].next_run;
            --rows[touched.last + 1].next_run;
        }
    }
    std::array<std::uint32_t, 2> counts{};
    std::uint32_t total = 0;
    for (int row = 0; row < grid.rows; ++row) {
        for (const int half : {0, 1}) {
            counts[half] += std::exchange(rows_[half][row].next_run, total);
            total += counts[half];
        }
    }
    runs_.clear();
    runs_.extend(total);
}

void TileRuns::cut(TileGrid grid, std::span<const PixelCircle> circles, int half) {
    Row* rows = rows_[half].data();
    TileRun* runs = runs_.data();
    for (auto [index, end] = half_of(circles.size(), half); index < end; ++index) {
        const PixelCircle circle = circles[index];
        const auto number = static_cast<std::uint32_t>(index);
        for_each_four(grid.rows_of(circle), [&](const Four& four) {
            Four begins;
            Four ends;
            for (std::size_t step = 0; step < 4; ++step) {
                const TileRange columns = grid.columns_of(circle, four[step]);
                begins[step] = columns.first;
                ends[step] = columns.last + 1;
            }
            const std::array before = {rows[four[0]], rows[four[1]], rows[four[2]], rows[four[3]]};
#pragma GCC unroll 4
            for (std::size_t step = 0; step < 4; ++step) {
                runs[before[step].next_run] = {number, static_cast<std::uint16_t>(begins[step]),
                                               static_cast<std::uint16_t>(ends[step])};
                rows[four[step]] = {before[step].next_run + 1,
                                    before[step].tiles + ends[step] - begins[step]};
            }
        });
    }
}

std::span<const TileRun> TileRuns::in_row(int row) const {
    // Once they are cut, the second half has come to where the next row begins.
    const std::uint32_t begin = row > 0 ? rows_[1][row - 1].next_run : 0;
    return {runs_.data() + begin, rows_[1][row].next_run - begin};
}

} // namespace afterglow::render
