#include "afterglow/geometry/terrain.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <array>

namespace afterglow::geometry {
namespace {

/// Where a coordinate falls along one side of the terrain.
struct TileCoordinate {
    int first = 0;
    int second = 0;
    float share = 0;
    bool outside = false;

    TileCoordinate(float value, int side, bool wraps) {
        const auto last = static_cast<float>(wraps ? side : side - 1);
        if (!(value >= 0 && value < last)) {
            outside = !wraps && value != last;
            value = wraps && in_range(value) ? wrapped(value, last) : value;
            value = value > 0 ? std::min(value, last) : 0;
        }
        first = std::min(static_cast<int>(value), static_cast<int>(last) - 1);
        second = first + 1 == side ? 0 : first + 1;
        share = value - static_cast<float>(first);
    }
};

} // namespace

void check_terrain(const Layout& layout, const TerrainDeclaration& terrain) {
    const Array& heights = layout.arrays.at(terrain.heights);
    if (heights.rank != 2 || heights.width < 2 || heights.height < 2) {
        throw Error(fmt::format("the terrain's heights need two dimensions of at least 2, and `{}` "
                                "does not have them",
                                heights.name),
                    fmt::format("declare it like `array {}[256, 256];`", heights.name));
    }
    if (heights.width > max_terrain_side || heights.height > max_terrain_side) {
        throw Error(fmt::format("the terrain is {} by {}, and the limit is {} each way",
                                heights.width, heights.height, max_terrain_side));
    }
    if (!terrain.colors)
        return;
    const Array& colors = layout.arrays.at(*terrain.colors);
    if (colors.width != heights.width || colors.height != heights.height) {
        throw Error(
            fmt::format("the terrain's `{}` and `{}` differ in size", heights.name, colors.name),
            fmt::format("declare `array {}[{}, {}];`", colors.name, heights.width, heights.height));
    }
}

Surface Terrain::surface(float x, float z) const {
    const TileCoordinate across(x, width, wraps);
    const TileCoordinate down(z, depth, wraps);
    const bool x_first = across.share >= down.share;
    const float start = corner(across.first, down.first);
    // Picked by index, since a branch on where in its tile a point lies cannot be predicted.
    const std::array middles{corner(across.first, down.second), corner(across.second, down.first)};
    const float middle = middles[x_first ? 1 : 0];
    const float end = corner(across.second, down.second);
    const std::array rises{end - middle, middle - start};
    const float slope_x = rises[x_first ? 1 : 0];
    const float slope_z = rises[x_first ? 0 : 1];
    return {.height = start + slope_x * across.share + slope_z * down.share,
            .slope_x = across.outside ? 0 : slope_x,
            .slope_z = down.outside ? 0 : slope_z,
            .water = std::max({start, middle, end}) == water.level};
}

glm::vec3 Terrain::color(int column, int row, bool flooded) const {
    constexpr Color grass = 0x48a040;
    const float shade = (column + row) % 2 == 0 ? 1 : 1 - checker;
    if (flooded && water.color != 0) {
        const float below = water.level - land(column, row);
        return channels(water.color) * (shade * (0.6F + 0.4F / (1 + below)));
    }
    const Color own = colors != nullptr ? to_color(colors[row * width + column]) : 0;
    return channels(own != 0 ? own : grass) * shade;
}

} // namespace afterglow::geometry
