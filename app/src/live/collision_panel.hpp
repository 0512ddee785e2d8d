// The inspector's view of collisions: shapes drawn over the game, and the log of hits.
#pragma once

#include "afterglow/player/collision_log.hpp"
#include "afterglow/player/painter.hpp"

namespace afterglow::app {

class CollisionPanel {
public:
    void show(const Layout& layout, player::CollisionLog& log);
    /// Those of the pools that the log is narrowed to, or of all.
    void draw_shapes(player::Simulation& simulation, const player::CollisionLog& log,
                     const player::Framing& framing);

private:
    bool shows_shapes_ = true;
    std::vector<render::OutlineSegment> segments_;
};

} // namespace afterglow::app
