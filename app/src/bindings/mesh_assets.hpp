// Builds the meshes that a script declares: from files, built-in shapes, faces and other meshes.
#pragma once

#include "afterglow/app/bindings/world.hpp"

namespace afterglow::app {

/// Fills `assets.meshes`, reading through `assets.files`. A mesh with an error is left null.
void build_meshes(const vm::Program& program, const GameFiles& files, Diagnostics& diagnostics,
                  WorldAssets& assets);

} // namespace afterglow::app
