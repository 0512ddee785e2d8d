// Chooses the size of one pool's tiles for a frame. The picture never depends on it.
#pragma once

#include "frame/tile_grid.hpp"

#include <span>

namespace afterglow::render {

struct TileDemands {
    Size scene;
    bool only_centres = false; ///< See TileGrid.
    std::size_t entry_texels = 1;
    std::size_t free_texels = 0;  ///< In the device's buffer. The lists take half at most.
    unsigned shading_threads = 0; ///< Of llvmpipe, or 0.
};

TileGrid choose_grid(std::span<const PixelCircle> circles, const TileDemands& demands);

} // namespace afterglow::render
