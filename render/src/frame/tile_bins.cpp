#include "frame/tile_bins.hpp"

#include "frame/tile_size.hpp"

#include <cmath>
#include <cstring>
#include <thread>
#include <utility>

namespace afterglow::render {
namespace {

constexpr std::size_t circles_worth_two_threads = 8'000;
constexpr std::size_t texels_worth_two_threads = 80'000;

} // namespace

TileBins::TileBins(const Device& device)
    : texel_limit_(device.max_buffer_texels),
      shading_threads_(device.llvmpipe ? std::thread::hardware_concurrency() : 0) {}

void TileBins::begin(const PixelSpace& space) {
    space_ = space;
    widest_entry_ = 0;
    tiles_.clear();
    items_.clear();
}

template <typename Job>
void TileBins::in_halves(bool long_enough, const Job& job) {
    if (!long_enough || !has_two_cores_) {
        job(0);
        job(1);
        return;
    }
    if (!second_thread_)
        second_thread_ = std::make_unique<SecondThread>();
    second_thread_->share(job);
}

ListShape TileBins::add(const State& state, const PoolNeed& need, const PoolSource& source) {
    const std::uint32_t texels = need.texels();
    widest_entry_ = std::max<std::size_t>(widest_entry_, texels);
    if (!need.binned)
        return add_all(state, need, source);
    const std::span<const Circle> circles = find_visible(state, need, source);
    const TileGrid grid =
        choose_grid(circles, {.scene = space_.size,
                              .only_centres = need.at_pixel,
                              .entry_texels = texels,
                              .free_texels = texel_limit_ - std::min(texel_limit_, items_.size()),
                              .shading_threads = shading_threads_});
    runs_.lay_out(grid, circles);
    entries_.clear();
    entries_.extend(circles.size() * texels);
    in_halves(circles.size() >= circles_worth_two_threads, [&](int half) {
        runs_.cut(grid, circles, half);
        read_entries(state, source, circles, texels, half);
    });
    const auto first_tile = static_cast<std::int32_t>(tiles_.size());
    make_lists(grid, texels);
    return {first_tile, grid.columns, grid.rows, grid.shift};
}

void TileBins::read_entries(const State& state, const PoolSource& source,
                            std::span<const Circle> circles, std::uint32_t texels, int half) {
    for (std::size_t field = 0; field < source.fields.size(); ++field) {
        const float* column = state.column(*source.fields[field]);
        Texel* entries = entries_.data();
        for (auto [index, end] = half_of(circles.size(), half); index < end; ++index)
            entries[index * texels + field / 4].values[field % 4] = column[circles[index].slot];
    }
}

void TileBins::make_lists(const TileGrid& grid, std::uint32_t texels) {
    const auto texels_in_row = [&](int row) { return runs_.tiles_in_row(row) * texels; };
    std::uint32_t total = 0;
    for (int row = 0; row < grid.rows; ++row)
        total += texels_in_row(row);
    const auto first_texel = static_cast<std::uint32_t>(items_.size());
    items_.extend(total);
    Bounds* tiles = tiles_.extend(grid.tile_count());

    in_halves(total >= texels_worth_two_threads, [&](int half) {
        std::uint32_t before = 0;
        for (int row = 0; row < grid.rows; before += texels_in_row(row++))
            if ((before < total / 2 ? 0 : 1) == half)
                fill_row(runs_.in_row(row), texels, first_texel + before,
                         std::span(tiles + row * grid.columns, grid.columns));
    });
}

void TileBins::fill_row(std::span<const TileRun> runs, std::uint32_t texels, std::uint32_t begin,
                        std::span<Bounds> tiles) {
    const Texel* entries = entries_.data();
    // A run adds to its first tile and subtracts after its last, so a running sum over the row
    // gives the length of each tile's list.
    std::ranges::fill(tiles, Bounds{});
    for (const TileRun& run : runs) {
        __builtin_prefetch(entries + std::size_t{run.circle} * texels);
        tiles[run.first_column].end += texels;
        if (run.end_column < tiles.size())
            tiles[run.end_column].end -= texels;
    }
    std::uint32_t length = 0;
    std::uint32_t next = begin;
    for (Bounds& tile : tiles) {
        length += tile.end;
        tile = {next, next};
        next += length;
    }

    if (runs.empty())
        return;
    // Clearing the row brings it into the cache far sooner than scattered writes would.
    Texel* lists = items_.data();
    std::memset(lists + begin, 0, (next - begin) * sizeof(Texel));
    for (const TileRun run : runs) {
        const Texel* entry = entries + std::size_t{run.circle} * texels;
        for (std::uint32_t texel = 0; texel < texels; ++texel) {
            const Texel value = entry[texel];
            for_each_four({run.first_column, run.end_column - 1}, [&](const Four& columns) {
                const std::array places = {tiles[columns[0]].end, tiles[columns[1]].end,
                                           tiles[columns[2]].end, tiles[columns[3]].end};
#pragma GCC unroll 4
                for (std::size_t step = 0; step < 4; ++step) {
                    lists[places[step]] = value;
                    tiles[columns[step]].end = places[step] + 1;
                }
            });
        }
    }
}

void TileBins::end() {
    // A loop fetches one entry past its list.
    std::fill_n(items_.extend(widest_entry_), widest_entry_, Texel{});
}

ListShape TileBins::add_all(const State& state, const PoolNeed& need, const PoolSource& source) {
    const Pool& pool = *source.pool;
    const auto begin = static_cast<std::int32_t>(items_.size());
    for (Slot slot = first_slot; slot < state.header(pool).end; ++slot) {
        if (!state.alive(pool, slot))
            continue;
        Texel* entry = items_.extend(need.texels());
        for (std::size_t field = 0; field < source.fields.size(); ++field)
            entry[field / 4].values[field % 4] = state.column(*source.fields[field])[slot];
    }
    return {begin, static_cast<std::int32_t>(items_.size()), 0, 0};
}

std::span<const TileBins::Circle> TileBins::find_visible(const State& state, const PoolNeed& need,
                                                         const PoolSource& source) {
    std::array<const float*, 4> columns{};
    for (std::size_t index = 0; index < source.circle_fields; ++index)
        columns[index] = state.column(*source.fields[index]);
    const auto [xs, ys, radii, reaches] = columns;
    const std::uint32_t* statuses = state.statuses(*source.pool);
    const Slot end = state.header(*source.pool).end;
    const PixelSpace space = space_;
    const float half_width = static_cast<float>(space.size.width) / 2;
    const float half_height = static_cast<float>(space.size.height) / 2;
    // One pixel for the soft edge, and a little for the shader's rounding, which grows with the
    // distance of a pixel's point from the origin.
    const float remoteness = std::abs(space.view_x) + std::abs(space.view_y);
    const float edge = 1.05F + remoteness * space.pixels_per_unit * 1e-7F;

    circles_.clear();
    Circle* circles = circles_.extend(end);
    std::size_t count = 0;
    for (Slot slot = first_slot; slot < end; ++slot) {
        const float x = (xs[slot] - space.view_x) * space.pixels_per_unit;
        const float y = (ys[slot] - space.view_y) * space.pixels_per_unit;
        const float own = need.margin + (radii != nullptr ? radii[slot] : 0) +
                          (reaches != nullptr ? reaches[slot] : 0);
        const float radius = std::min(own * space.pixels_per_unit * 1.00001F + edge, 1e30F);
        circles[count] = {x + half_width, y + half_height, radius, slot};
        // No branch, since visibility is often as good as random. NaN fails every test.
        count += static_cast<int>(statuses[slot] == alive_status) & static_cast<int>(radius >= 0) &
                 static_cast<int>(std::abs(x) <= half_width + radius) &
                 static_cast<int>(std::abs(y) <= half_height + radius);
    }
    return {circles, count};
}

} // namespace afterglow::render
