// The built-in shapes. Each is centred on the origin and fits a cube of side 1, with y as its axis.
#pragma once

#include "afterglow/geometry/mesh.hpp"

namespace afterglow::geometry {

inline constexpr int min_shape_sides = 3;
inline constexpr int max_shape_sides = 256;

MeshParts cube();
MeshParts pyramid();
/// A square that faces up.
MeshParts plane();
MeshParts sphere(int sides);
MeshParts cone(int sides);
MeshParts cylinder(int sides);

} // namespace afterglow::geometry
