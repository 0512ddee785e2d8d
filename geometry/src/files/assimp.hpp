// Assimp, opened on first use, and the triangles of what it imports.
#pragma once

#include "afterglow/geometry/mesh.hpp"

#include <functional>

namespace afterglow::geometry {

/// Gives the bytes of a file that Assimp asks for, or none if there is no such file.
using ReadFile = std::function<std::string_view(const std::string& name)>;

/// Throws an Error if the library is not installed.
void open_assimp();

/// The faces of the file `name`, whose lower-case extension says its format. Throws an Error.
std::vector<Face> import_faces(const std::string& name, const ReadFile& read);

} // namespace afterglow::geometry
