// Collision shapes as lines, for the inspector.
#include "afterglow/render/world_painter.hpp"
#include "world/sight.hpp"

#include <numbers>

namespace afterglow::render {
namespace {

void outline_circles(const geometry::Items& items, Slot end, float aspect, const View& view,
                     std::vector<OutlineSegment>& segments) {
    for (Slot slot = first_slot; slot < end && segments.size() < max_outline_segments; ++slot) {
        const glm::vec2 centre = (items.place<2>(slot) - glm::vec2(view.x, view.y)) * view.zoom;
        // A point is drawn just large enough to be seen.
        const float radius = std::max(items.radius[slot] * std::abs(view.zoom), 0.003F);
        if (!items.alive(slot) || !(items.radius[slot] >= 0) || !geometry::in_range(radius) ||
            !(std::abs(centre.x) < aspect + radius && std::abs(centre.y) < 1 + radius))
            continue;
        const int sides = static_cast<int>(std::clamp(std::sqrt(radius) * 80, 4.0F, 64.0F));
        const auto corner = [&](int side) {
            const float angle = 2 * std::numbers::pi_v<float> * side / sides;
            return std::array{centre.x + radius * std::cos(angle),
                              centre.y + radius * std::sin(angle)};
        };
        for (int side = 0; side < sides; ++side)
            segments.push_back({corner(side), corner(side + 1)});
    }
}

void outline_box(const geometry::Box<3>& box, const Sight& sight, float aspect,
                 std::vector<OutlineSegment>& segments) {
    const auto corner = [&](int bits) {
        return sight.view({(bits & 1) != 0 ? box.high.x : box.low.x,
                           (bits & 2) != 0 ? box.high.y : box.low.y,
                           (bits & 4) != 0 ? box.high.z : box.low.z});
    };
    const auto on_screen = [&](const glm::vec3& point) {
        return std::array{point.x / point.z * aspect, point.y / point.z};
    };
    for (int bits = 0; bits < 8; ++bits) {
        for (const int axis : {1, 2, 4}) {
            glm::vec3 near = corner(bits);
            glm::vec3 far = corner(bits | axis);
            if (near.z > far.z)
                std::swap(near, far);
            if ((bits & axis) != 0 || far.z <= geometry::near_depth)
                continue;
            if (near.z < geometry::near_depth)
                near += (far - near) * ((geometry::near_depth - near.z) / (far.z - near.z));
            segments.push_back({on_screen(near), on_screen(far)});
        }
    }
}

void outline_boxes(geometry::World& world, const State& state, const Pool& pool, float aspect,
                   std::vector<OutlineSegment>& segments) {
    const Sight sight(world.settings(state), world.wrap(), aspect);
    const geometry::Items& items = world.items(state, pool);
    geometry::CrashBoxes boxes;
    for (const Slot slot : world.bodies_near(state, pool, sight.bounds())) {
        if (segments.size() >= max_outline_segments)
            return;
        if (!geometry::in_range(items.place(slot)))
            continue;
        world.crash_boxes(items, slot, boxes);
        for (const geometry::Box<3>& box : boxes.all()) {
            const float reach = length(box.farthest());
            sight.each_copy(items.place(slot), reach, [&](const glm::vec3& position) {
                if (sight.sees(sight.view(position), reach))
                    outline_box(box.moved(position), sight, aspect, segments);
            });
        }
    }
}

} // namespace

void outline_shapes(geometry::World& world, const State& state, const Pool& pool, float aspect,
                    const View& view, std::vector<OutlineSegment>& segments) {
    const geometry::Items& items = world.items(state, pool);
    const bool placed = items.position[0].present() && items.position[1].present();
    const bool game_has_bodies = std::ranges::any_of(
        state.layout().pools, [](const Pool& each) { return each.find_field("mesh") != nullptr; });
    if (items.mesh.present() || (placed && items.position[2].present() && game_has_bodies))
        outline_boxes(world, state, pool, aspect, segments);
    else if (placed)
        outline_circles(items, state.header(pool).end, aspect, view, segments);
}

} // namespace afterglow::render
