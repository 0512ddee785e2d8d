// Meshes, terrain and collisions for scripts: what a game declares, and what its ticks work with.
#pragma once

#include "afterglow/geometry/world.hpp"
#include "afterglow/vm/program.hpp"

namespace afterglow::player {

inline constexpr std::size_t max_logged_hits = 10'000; ///< In one tick.

struct WorldAssets {
    std::vector<std::shared_ptr<const geometry::Mesh>> meshes; ///< By Asset::number.
    std::optional<geometry::TerrainDeclaration> terrain;
};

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
void add_world_declarations(vm::Host& host);

} // namespace afterglow::player
