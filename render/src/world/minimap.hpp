// The terrain from above, as a small picture.
#pragma once

#include "afterglow/geometry/terrain.hpp"
#include "afterglow/render/frame.hpp"

#include <vector>

namespace afterglow::render {

/// The texture refers to `pixels`. Its first row is z = 0.
Texture paint_minimap(const geometry::Terrain& terrain, std::vector<std::uint32_t>& pixels);

} // namespace afterglow::render
