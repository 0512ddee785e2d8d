// Meshes, terrain and collisions for scripts: what a game declares, and what its ticks work with.
#pragma once

#include "afterglow/geometry/mesh_files.hpp"
#include "afterglow/geometry/world.hpp"
#include "afterglow/vm/program.hpp"

namespace afterglow::app {

/// In all of a game's meshes together.
inline constexpr std::size_t max_game_triangles = 4'000'000;
inline constexpr std::size_t max_logged_hits = 10'000; ///< In one tick.

struct WorldAssets {
    std::vector<std::shared_ptr<const geometry::Mesh>> meshes; ///< By Asset::number.
    std::optional<geometry::TerrainDeclaration> terrain;
    geometry::MeshFiles files;
};

/// Reads and builds what `program` declares. Files that `previous` read are parsed again only if
/// they have changed.
WorldAssets load_world(const vm::Program& program, const GameFiles& files, Diagnostics& diagnostics,
                       const WorldAssets* previous);

struct LoggedHit {
    const Pool* a = nullptr;
    const Pool* b = nullptr; ///< Null for the ground.
    geometry::Hit hit;
};

/// `shots[3] hit rocks[0] at (0.5, 0.25), direction (0, 1), depth 0.01`, numbering items by slot.
std::string describe(const LoggedHit& logged);

struct WorldServices {
    /// Call before the first tick of each program. `assets` must have loaded without errors.
    void use(const vm::Program& program, const WorldAssets& assets);

    std::unique_ptr<geometry::World> shapes;
    /// If set, says which pairs of pools have their hits appended to `log`.
    std::function<bool(const Pool& a, const Pool* b)> logs;
    std::vector<LoggedHit> log; ///< Whoever sets `logs` empties it before each tick.
};

// For the bindings.
geometry::World& shapes_of(const vm::Call& call);
void add_world_assets(vm::Host& host);

} // namespace afterglow::app
