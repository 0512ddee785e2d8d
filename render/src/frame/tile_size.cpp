#include "frame/tile_size.hpp"

namespace afterglow::render {
namespace {

constexpr int usual_tile_shift = 3;
constexpr int fine_tile_shift = 2;
/// Tiles grow once a pool's lists would take more than both of these.
constexpr std::size_t modest_texels = 1 << 21;
constexpr std::size_t copies_of_an_item = 8;

/// An upper bound on the entries of all lists. With a `stride`, it is estimated from a sample.
std::size_t count_entries(const TileGrid& grid, std::span<const PixelCircle> circles,
                          std::size_t stride = 1) {
    std::size_t entries = 0;
    for (std::size_t index = 0; index < circles.size(); index += stride)
        entries += grid.rows_of(circles[index]).size() * grid.columns_of(circles[index]).size();
    return entries * stride;
}

bool gains_from_fine_tiles(std::span<const PixelCircle> circles, const TileDemands& demands) {
    // Nanoseconds, as measured on llvmpipe. Only their proportions matter.
    constexpr double to_shade_a_pixel = 1.5;
    constexpr double to_list_an_entry = 5;
    constexpr double to_keep_a_tile = 3;
    const auto cost = [&](int shift) {
        const TileGrid grid(demands.scene, shift, demands.only_centres);
        const auto entries =
            static_cast<double>(count_entries(grid, circles, circles.size() / 256 + 1));
        const auto tiles = static_cast<double>(grid.tile_count());
        // A loop runs once even in an empty tile.
        return std::ldexp(std::max(entries, tiles), 2 * shift) * to_shade_a_pixel /
                   demands.shading_threads +
               entries * to_list_an_entry + tiles * to_keep_a_tile;
    };
    return demands.shading_threads > 0 && cost(fine_tile_shift) < cost(usual_tile_shift);
}

} // namespace

TileGrid choose_grid(std::span<const PixelCircle> circles, const TileDemands& demands) {
    const std::size_t wanted =
        std::max(modest_texels / demands.entry_texels, copies_of_an_item * circles.size());
    const std::size_t room = demands.free_texels / 2 / demands.entry_texels;
    const int finest = gains_from_fine_tiles(circles, demands) ? fine_tile_shift : usual_tile_shift;
    for (int shift = finest;; ++shift) {
        const TileGrid grid(demands.scene, shift, demands.only_centres);
        const std::size_t entries = count_entries(grid, circles);
        if (grid.tile_count() == 1 || (entries > 0 && entries <= std::min(wanted, room)))
            return grid;
    }
}

} // namespace afterglow::render
