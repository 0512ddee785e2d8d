#include "frame/tile_bins.hpp"

#include <cmath>
#include <thread>
#include <utility>

namespace afterglow::render {
namespace {

constexpr int usual_tile_shift = 3;
constexpr int fine_tile_shift = 2;
/// Tiles grow once a pool's lists would take more than both of these.
constexpr std::size_t free_texels = 1 << 21;
constexpr std::size_t copies_of_an_item = 8;
constexpr std::size_t texels_worth_two_threads = 200'000;
constexpr std::size_t texels_in_cache_line = 4;

/// At least as many as the lists would have. With a `stride`, an estimate from a sample.
std::size_t count_entries(const TileGrid& grid, std::span<const PixelCircle> circles,
                          std::size_t stride = 1) {
    std::size_t entries = 0;
    for (std::size_t index = 0; index < circles.size(); index += stride)
        entries += grid.block_around(circles[index]).area();
    return entries * stride;
}

template <typename Texel>
void append_entry(std::span<const Texel> entry, TileBlock block, std::uint32_t* cursors,
                  int columns, Texel* lists) {
    const Texel head = entry[0];
    for (int row = block.bottom; row <= block.top; ++row) {
        std::uint32_t* cursor = cursors + row * columns + block.left;
        for (int column = block.left; column <= block.right; ++column, ++cursor) {
            Texel* copy = lists + std::exchange(*cursor, *cursor + entry.size());
            *copy = head;
            for (std::size_t texel = 1; texel < entry.size(); ++texel)
                copy[texel] = entry[texel];
        }
    }
}

} // namespace

TileBins::TileBins(const Device& device)
    : texel_limit_(device.max_buffer_texels),
      shading_threads_(device.software ? std::thread::hardware_concurrency() : 0) {}

void TileBins::begin(const PixelSpace& space) {
    space_ = space;
    widest_entry_ = 0;
    tiles_.clear();
    items_.clear();
}

ListShape TileBins::add(const State& state, const PoolNeed& need, const PoolSource& source) {
    const std::uint32_t texels = need.texels();
    widest_entry_ = std::max<std::size_t>(widest_entry_, texels);
    if (!need.binned)
        return add_all(state, need, source);
    const std::span<const Circle> circles = find_visible(state, need, source);
    const TileGrid grid = choose_grid(circles, texels);
    const auto first_tile = static_cast<std::int32_t>(tiles_.size());

    // A cursor runs from the beginning of its list to its end, which is where the next begins.
    std::uint32_t* cursors = lay_out_lists(grid, circles, texels);
    const std::uint32_t first_texel = cursors[0];
    entries_.clear();
    Texel* entries = entries_.extend(2 * (texels + texels_in_cache_line));
    const auto fill_rows = [&](int bottom, int top, Texel* entry) {
        for (const Circle& circle : circles) {
            TileBlock square = grid.block_around(circle);
            square.bottom = std::max(square.bottom, bottom);
            square.top = std::min(square.top, top);
            if (square.bottom > square.top)
                continue;
            read_item(state, source, circle.slot, entry);
            grid.for_each_block(circle, square, [&](const TileBlock& block) {
                append_entry(std::span<const Texel>(entry, texels), block, cursors, grid.columns,
                             items_.data());
            });
        }
    };
    if (items_.size() - first_texel < texels_worth_two_threads) {
        fill_rows(0, grid.rows - 1, entries);
    } else {
        int middle = 0;
        while (middle < grid.rows &&
               cursors[middle * grid.columns] < (first_texel + items_.size()) / 2)
            ++middle;
        if (!second_thread_)
            second_thread_ = std::make_unique<SecondThread>();
        second_thread_->share([&](int half) {
            fill_rows(half * middle, (half == 0 ? middle : grid.rows) - 1,
                      entries + half * (texels + texels_in_cache_line));
        });
    }
    return {first_tile, grid.columns, grid.rows, grid.shift};
}

std::uint32_t* TileBins::lay_out_lists(const TileGrid& grid, std::span<const Circle> circles,
                                       std::uint32_t texels) {
    // Each block marks only its corners; sums along rows and columns then give every list's length.
    const int pitch = grid.columns + 1;
    changes_.clear();
    std::uint32_t* changes = changes_.extend(static_cast<std::size_t>(pitch) * (grid.rows + 1));
    std::fill_n(changes, changes_.size(), 0);
    for (const Circle& circle : circles) {
        grid.for_each_block(circle, grid.block_around(circle), [&](const TileBlock& block) {
            ++changes[block.bottom * pitch + block.left];
            --changes[block.bottom * pitch + block.right + 1];
            --changes[(block.top + 1) * pitch + block.left];
            ++changes[(block.top + 1) * pitch + block.right + 1];
        });
    }
    auto end = static_cast<std::uint32_t>(items_.size());
    std::uint32_t* beginnings = tiles_.extend(grid.tile_count() + 1);
    std::uint32_t* next = beginnings;
    *next++ = end;
    for (int row = 0; row < grid.rows; ++row, changes += pitch) {
        std::uint32_t length = 0;
        for (int column = 0; column < grid.columns; ++column) {
            changes[pitch + column] += changes[column];
            length += changes[column];
            *next++ = std::exchange(end, end + length * texels);
        }
    }
    items_.extend(end - items_.size());
    return beginnings + 1;
}

void TileBins::end() {
    // A loop fetches one entry past its list.
    std::fill_n(items_.extend(widest_entry_), widest_entry_, Texel{});
}

ListShape TileBins::add_all(const State& state, const PoolNeed& need, const PoolSource& source) {
    const Pool& pool = *source.pool;
    const auto begin = static_cast<std::int32_t>(items_.size());
    for (Slot slot = first_slot; slot < state.header(pool).end; ++slot) {
        if (state.alive(pool, slot))
            read_item(state, source, slot, items_.extend(need.texels()));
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

    circles_.clear();
    Circle* circles = circles_.extend(end);
    std::size_t count = 0;
    for (Slot slot = first_slot; slot < end; ++slot) {
        const float x = (xs[slot] - space.view_x) * space.pixels_per_unit;
        const float y = (ys[slot] - space.view_y) * space.pixels_per_unit;
        const float own = need.margin + (radii != nullptr ? radii[slot] : 0) +
                          (reaches != nullptr ? reaches[slot] : 0);
        // One pixel for the soft edge, and a little for the shader's rounding.
        const float radius = std::min(own * space.pixels_per_unit * 1.00001F + 1.05F, 1e30F);
        circles[count] = {x + half_width, y + half_height, radius, slot};
        // No branch, since visibility is often as good as random. NaN fails every test.
        count += static_cast<int>(statuses[slot] == alive_status) & static_cast<int>(radius >= 0) &
                 static_cast<int>(std::abs(x) <= half_width + radius) &
                 static_cast<int>(std::abs(y) <= half_height + radius);
    }
    return {circles, count};
}

bool TileBins::gains_from_fine_tiles(std::span<const Circle> circles) const {
    // Nanoseconds, as measured on llvmpipe. Only their proportions matter.
    constexpr double to_shade_a_pixel = 1.5;
    constexpr double to_list_an_entry = 8;
    constexpr double to_keep_a_tile = 3;
    const auto cost = [&](int shift) {
        const TileGrid grid(space_.size, shift);
        const auto entries =
            static_cast<double>(count_entries(grid, circles, circles.size() / 256 + 1));
        const auto tiles = static_cast<double>(grid.tile_count());
        // A loop runs once even in an empty tile.
        return std::ldexp(std::max(entries, tiles), 2 * shift) * to_shade_a_pixel /
                   shading_threads_ +
               entries * to_list_an_entry + tiles * to_keep_a_tile;
    };
    return shading_threads_ > 0 && cost(fine_tile_shift) < cost(usual_tile_shift);
}

TileGrid TileBins::choose_grid(std::span<const Circle> circles, std::size_t texels) const {
    const std::size_t wanted = std::max(free_texels / texels, copies_of_an_item * circles.size());
    const std::size_t room = (texel_limit_ - std::min(texel_limit_, items_.size())) / 2 / texels;
    for (int shift = gains_from_fine_tiles(circles) ? fine_tile_shift : usual_tile_shift;;
         ++shift) {
        const TileGrid grid(space_.size, shift);
        const std::size_t entries = count_entries(grid, circles);
        if (grid.tile_count() == 1 || (entries > 0 && entries <= std::min(wanted, room)))
            return grid;
    }
}

void TileBins::read_item(const State& state, const PoolSource& source, Slot slot,
                         Texel* entry) const {
    for (std::size_t index = 0; index < source.fields.size(); ++index)
        entry[index / 4].values[index % 4] = state.column(*source.fields[index])[slot];
}

TexelBuffer TileBins::tiles() const {
    return {TexelFormat::r32ui, tiles_.bytes()};
}

TexelBuffer TileBins::items() const {
    return {TexelFormat::rgba32f, items_.bytes()};
}

} // namespace afterglow::render
