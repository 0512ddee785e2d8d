// The inspector's view of collisions: shapes drawn over the game, and the log of hits.
#pragma once

#include "afterglow/app/runtime/collision_log.hpp"
#include "afterglow/app/runtime/painter.hpp"

namespace afterglow::app {

class CollisionPanel {
public:
    void show(const Layout& layout, CollisionLog& log);
    /// Those of the pools that the log is narrowed to, or of all.
    void draw_shapes(Simulation& simulation, const CollisionLog& log, const Canvas& canvas);

private:
    bool shows_shapes_ = true;
    std::vector<render::OutlineSegment> segments_;
};

} // namespace afterglow::app
