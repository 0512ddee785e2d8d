// From the declarations of a script to its assets. Each function reports what is wrong with one
// at its declaration, and goes on to the next.
#pragma once

#include "afterglow/app/bake/bake.hpp"

namespace afterglow::app {

std::vector<render::NamedImage> bake_images(const vm::Program& program, const GameFiles& files,
                                            Diagnostics& diagnostics);

/// Sounds that are as they were in `previous` are shared with it.
audio::Sounds bake_sounds(const vm::Program& program, const GameFiles& files,
                          Diagnostics& diagnostics, const audio::Sounds* previous);

/// By Asset::number. `parsed` spares the parsing of files that have not changed since it last saw
/// them.
std::vector<std::shared_ptr<const geometry::Mesh>> bake_meshes(const vm::Program& program,
                                                               const GameFiles& files,
                                                               Diagnostics& diagnostics,
                                                               geometry::MeshFiles& parsed);

std::optional<geometry::TerrainDeclaration> bake_terrain(const vm::Program& program,
                                                         Diagnostics& diagnostics);

} // namespace afterglow::app
