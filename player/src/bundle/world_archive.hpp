// Lets meshes and terrain be part of an archive. See core/archive.hpp.
#pragma once

#include "afterglow/core/archive.hpp"
#include "afterglow/geometry/mesh.hpp"
#include "afterglow/geometry/terrain.hpp"

namespace glm {

template <typename Archive>
void serialize(Archive& archive, vec3& point) {
    archive(point.x, point.y, point.z);
}

} // namespace glm

namespace afterglow::geometry {

AFTERGLOW_ARCHIVE(Box<3>, low, high)
AFTERGLOW_ARCHIVE(Paint, color, colored, glows, two_sided)
AFTERGLOW_ARCHIVE(Face, corners, paint, normal)
AFTERGLOW_ARCHIVE(CrashBox, box, turns)
AFTERGLOW_ARCHIVE(MeshParts, faces, boxes, dot_size, dot_paint)
AFTERGLOW_ARCHIVE(Water, level, color)
AFTERGLOW_ARCHIVE(TerrainDeclaration, heights, colors, wraps, water, checker)

} // namespace afterglow::geometry
