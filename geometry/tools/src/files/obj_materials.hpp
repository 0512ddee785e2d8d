// The materials of an OBJ file, from the MTL files that it names.
#pragma once

#include "files/import.hpp"

#include <optional>

namespace afterglow::geometry {

struct ObjMaterial {
    std::optional<glm::vec3> color; ///< `Kd`, from 0 to 1.
    std::string image;              ///< `map_Kd`, as a name in the game.
    glm::vec2 image_scale{1};
    glm::vec2 image_offset{0};
    Tiling tiling = Tiling::repeat;
};

using ObjMaterials = std::map<std::string, ObjMaterial, std::less<>>;

/// Adds the materials of the files that a `mtllib` line names, or warns that they are missing.
void read_obj_materials(std::string_view names, Import& import, ObjMaterials& materials);

} // namespace afterglow::geometry
