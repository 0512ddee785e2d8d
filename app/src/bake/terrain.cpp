#include "bake/assets.hpp"

namespace afterglow::app {
namespace {

geometry::TerrainDeclaration declared_terrain(const vm::Program& program, const vm::Asset& asset) {
    const vm::PropertyValue* heights = asset.find("heights");
    if (heights == nullptr)
        throw Error("the terrain has no heights", "give it an array: `heights = heights`");
    const geometry::Water usual;
    const float checker = asset.number_or("checker", 0);
    geometry::TerrainDeclaration terrain{
        .heights = static_cast<std::uint32_t>(heights->number),
        .wraps = asset.number_or("wrap", 0) != 0,
        .water = {asset.number_or("water", usual.level),
                  geometry::to_color(asset.number_or("water_color", usual.color))},
        .checker = checker > 0 ? std::min(checker, 1.0F) : 0};
    if (const vm::PropertyValue* colors = asset.find("colors"))
        terrain.colors = static_cast<std::uint32_t>(colors->number);
    geometry::check_terrain(*program.layout, terrain);
    return terrain;
}

} // namespace

std::optional<geometry::TerrainDeclaration> bake_terrain(const vm::Program& program,
                                                         Diagnostics& diagnostics) {
    for (const vm::Asset& asset : program.assets) {
        try {
            if (asset.keyword == "terrain")
                return declared_terrain(program, asset);
        } catch (const Error& error) {
            diagnostics.add(error.at(asset.location));
        }
    }
    return std::nullopt;
}

} // namespace afterglow::app
