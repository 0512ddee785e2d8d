// The ground: a grid of heights and colours that lives in a script's arrays.
//
// Corner (x, z) has the height of cell [x, z]. The tile between it and corner (x + 1, z + 1) has
// the colour of that cell, and is two triangles that meet along that diagonal.
#pragma once

#include "afterglow/core/layout.hpp"
#include "afterglow/geometry/color.hpp"
#include "afterglow/geometry/wrap.hpp"

#include <cstdint>
#include <optional>

namespace afterglow::geometry {

inline constexpr std::uint32_t max_terrain_side = 4096;
inline constexpr float max_height = 1e9F; ///< A larger height, or NaN, counts as 0.

struct Water {
    float level = -infinity;
    Color color = 0x2050c0; ///< With 0, tiles under water keep their own colours.
};

/// A script's `terrain { … }`.
struct TerrainDeclaration {
    std::uint32_t heights = 0; ///< In Layout::arrays.
    std::optional<std::uint32_t> colors;
    bool wraps = false;
    Water water;
    float checker = 0; ///< How much darker every other tile is.
};

/// Throws an Error if the arrays that it names cannot be a terrain.
void check_terrain(const Layout& layout, const TerrainDeclaration& terrain);

struct Surface {
    float height = 0;
    float slope_x = 0;
    float slope_z = 0;
    bool water = false;

    glm::vec3 normal() const { return glm::normalize(glm::vec3(-slope_x, 1, -slope_z)); }
};

/// A view of one state's terrain.
struct Terrain {
    const float* heights = nullptr;
    const float* colors = nullptr; ///< May be null.
    int width = 0;
    int depth = 0;
    bool wraps = false;
    Water water;
    float checker = 0;

    /// The cell of any corner: past the edge it wraps, or is the edge's.
    int column(int x) const { return cell(x, width); }
    int row(int z) const { return cell(z, depth); }

    /// The height of the land, under water too.
    float land(int column, int row) const {
        const float height = heights[row * width + column];
        return std::abs(height) <= max_height ? height : 0;
    }
    /// The height that is drawn: the land's or the water's.
    float corner(int column, int row) const { return std::max(land(column, row), water.level); }
    /// The colour of a tile, or of the water over it, as red, green and blue up to 255.
    glm::vec3 color(int column, int row, bool flooded) const;

    /// The drawn triangle at any point.
    Surface surface(float x, float z) const;

private:
    int cell(int corner, int side) const {
        if (corner >= 0 && corner < side)
            return corner;
        return wraps ? (corner % side + side) % side : std::clamp(corner, 0, side - 1);
    }
};

} // namespace afterglow::geometry
