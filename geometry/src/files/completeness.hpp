// Tells a whole mesh file from one that was cut short. Assimp would show the part that is there.
#pragma once

#include <string>

namespace afterglow::geometry {

/// The bytes of a file as Assimp should see them, by the extension of `name`: text is cleaned and
/// padding dropped. Throws an Error if the file is incomplete.
std::string complete_file(std::string bytes, const std::string& name);

} // namespace afterglow::geometry
