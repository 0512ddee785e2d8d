// Baking runs the compilers and importers over a game's files, and gives what the player plays.
#pragma once

#include "afterglow/app/bake/game_source.hpp"
#include "afterglow/geometry/mesh_files.hpp"
#include "afterglow/player/bundle.hpp"
#include "afterglow/player/painter.hpp"
#include "afterglow/vm/compiler.hpp"

namespace afterglow::app {

/// What a reload brings to a bake.
struct BakeOptions {
    /// The version being replaced. Its sounds are used again where they have not changed.
    const player::Game* previous = nullptr;
    /// The mesh files of earlier bakes, so that only those that have changed are parsed again.
    geometry::MeshFiles* mesh_files = nullptr;
    std::map<std::string, float> overrides; ///< Stand in for constant `inline`s.
};

/// The script and its assets. Returns null if it added errors to `diagnostics`.
std::shared_ptr<const player::Game> bake_game(const GameSource& source, Diagnostics& diagnostics,
                                              const BakeOptions& options = {});

/// As bake_game, but null only if the script has errors: the assets that have any are left out.
std::shared_ptr<const player::Game> bake_parts(const GameSource& source, Diagnostics& diagnostics,
                                               const BakeOptions& options = {});

/// See Game::is_placeholder.
std::shared_ptr<const player::Game> placeholder_game(const GameSource& source);

/// The shader in the one form that `device` runs. Returns null if it added errors to `diagnostics`.
render::Shader bake_shader(const GameSource& source, const player::Game& game,
                           const render::Device& device, Diagnostics& diagnostics);

/// The same, and then compiled by the renderer's driver. Returns an empty one if it added errors to
/// `diagnostics`. May be called on any thread.
player::ReadyShader bake_shader(const GameSource& source, const player::Game& game,
                                render::Renderer& renderer, Diagnostics& diagnostics);

/// The whole game, for any device. Its messages name files from the game's folder, so that it
/// holds no path of the author's machine. Returns nothing if it added errors to `diagnostics`.
std::optional<player::Bundle> bake_bundle(GameSource source, Diagnostics& diagnostics);

} // namespace afterglow::app
