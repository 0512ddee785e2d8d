// How far an item has travelled in this tick, as opposed to jumped.
#pragma once

#include "afterglow/geometry/items.hpp"
#include "afterglow/geometry/wrap.hpp"

namespace afterglow::geometry {

/// Judges one move, or four if `Number` is Lanes. A move is a jump if it is far longer than the
/// velocity allows and does not follow it either, as when `x -= width` wraps an item around.
template <typename Number>
class JumpTest {
public:
    /// Leave out an axis for which the pool has no velocity.
    void add_axis(Number moved, Number velocity) {
        moved_squared_ += moved * moved;
        speed_squared_ += velocity * velocity;
        along_ += moved * velocity;
    }

    auto jumped(float dt) const {
        const auto too_far = moved_squared_ > speed_squared_ * (16 * dt * dt);
        const auto backward = along_ <= 0.0F;
        const auto sideways = along_ * along_ * 4.0F < moved_squared_ * speed_squared_;
        return too_far & (backward | sideways);
    }

private:
    Number moved_squared_{};
    Number speed_squared_{};
    Number along_{};
};

/// Where an item is in the 3D world, and the step that took it there.
struct Travel {
    glm::vec3 to;
    glm::vec3 step;

    /// The item's position must be in range.
    Travel(const Items& items, Slot slot, const Wrap& wrap) : to(items.place(slot)) {
        step = to - glm::vec3(items.start[0][slot], items.start[1][slot], items.start[2][slot]);
        to = wrap.place(to);
        if (step == glm::vec3(0))
            return;
        step = in_range(step) ? wrap.step(step) : glm::vec3(0);
        JumpTest<float> test;
        for (int axis = 0; axis < 3; ++axis) {
            if (items.velocity[axis].present())
                test.add_axis(step[axis], items.velocity[axis][slot]);
        }
        if (test.jumped(items.dt) != 0)
            step = glm::vec3(0);
    }
};

} // namespace afterglow::geometry
