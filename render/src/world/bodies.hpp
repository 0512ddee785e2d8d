// Draws the items of a pool with a `mesh` field, and their shadows.
#pragma once

#include "world/landscape.hpp"

namespace afterglow::render {

/// `landscape` is null if the game has no terrain.
void draw_bodies(geometry::World& world, const State& state, const Pool& pool, const Sight& sight,
                 Projector& projector, Landscape* landscape);

} // namespace afterglow::render
