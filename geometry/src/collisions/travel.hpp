// How far an item has travelled in this tick.
#pragma once

#include "afterglow/geometry/items.hpp"
#include "afterglow/geometry/wrap.hpp"

namespace afterglow::geometry {

/// Where an item is in the 3D world, and the step that took it there.
struct Travel {
    glm::vec3 to;
    glm::vec3 step;

    /// The item's position must be in range.
    Travel(const Items& items, Slot slot, const Wrap& wrap) : to(items.place(slot)) {
        step = to - glm::vec3(items.start[0][slot], items.start[1][slot], items.start[2][slot]);
        to = wrap.place(to);
        if (step != glm::vec3(0))
            step = in_range(step) ? wrap.step(step) : glm::vec3(0);
    }
};

} // namespace afterglow::geometry
