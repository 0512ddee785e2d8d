#include "world/minimap.hpp"

#include "afterglow/render/world_painter.hpp"

#include <string_view>

namespace afterglow::render {

Texture paint_minimap(const geometry::Terrain& terrain, std::vector<std::uint32_t>& pixels) {
    geometry::Terrain plain = terrain;
    plain.checker = 0;
    const int width = std::min<int>(terrain.width, max_minimap_side);
    const int depth = std::min<int>(terrain.depth, max_minimap_side);
    std::array<int, max_minimap_side> columns{};
    for (int x = 0; x < width; ++x)
        columns[x] = x * terrain.width / width;
    const float tiles_apart = static_cast<float>(terrain.width) / static_cast<float>(width);

    pixels.resize(static_cast<std::size_t>(width) * depth);
    std::uint32_t* pixel = pixels.data();
    for (int z = 0; z < depth; ++z) {
        const int row = z * terrain.depth / depth;
        float before = plain.corner(plain.column(-1), row);
        for (int x = 0; x < width; ++x) {
            // Slopes are lit from the left, which makes hills stand out.
            const float height = plain.corner(columns[x], row);
            const float light =
                std::clamp(0.85F + (height - before) * 0.3F / tiles_apart, 0.6F, 1.0F);
            const glm::ivec3 bytes(plain.color(columns[x], row, height == plain.water.level) *
                                   light);
            *pixel++ = 0xff000000 | bytes.z << 16 | bytes.y << 8 | bytes.x;
            before = height;
        }
    }
    const std::string_view bytes(reinterpret_cast<const char*>(pixels.data()), pixels.size() * 4);
    return {.revision = std::hash<std::string_view>()(bytes) | 1,
            .size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(depth)},
            .pixels = reinterpret_cast<const std::uint8_t*>(pixels.data())};
}

} // namespace afterglow::render
