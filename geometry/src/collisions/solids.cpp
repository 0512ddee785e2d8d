#include "collisions/solids.hpp"

#include "collisions/travel.hpp"

namespace afterglow::geometry {
namespace {

Box<3> reach_of(const World& world, const Items& items, Slot slot) {
    float reach = items.radius[slot];
    if (items.mesh.present()) {
        const Body body = world.body(items, slot);
        if (body.mesh == nullptr)
            return {};
        if (!body.shard && !items.pitch.present() && !items.roll.present()) {
            const Box<3>& upright = body.mesh->upright_reach();
            return {upright.low * body.scale, upright.high * body.scale};
        }
        reach = body.reach;
    }
    return reach >= 0 && in_range(reach) ? Box<3>{glm::vec3(-reach), glm::vec3(reach)} : Box<3>{};
}

/// A swept test of two boxes by the slab method, as seen from `a`: that stands still, and `b` has
/// come by `step` to where it is now. Time runs backwards here, as the share of the step that is
/// still to go. The hit's point is measured from a's position.
std::optional<Hit> sweep(const Box<3>& a, const Box<3>& b, const glm::vec3& step) {
    // Along each axis they touch while b has between `least` and `most` still to go.
    const glm::vec3 least = b.low - a.high;
    const glm::vec3 most = b.high - a.low;
    float first = 1; // The share of the step that is left when they meet, and when they part.
    float last = 0;
    int entry_axis = -1;
    for (int axis = 0; axis < 3; ++axis) {
        if (step[axis] == 0) {
            if (least[axis] > 0 || most[axis] < 0)
                return std::nullopt;
            continue;
        }
        const float one = least[axis] / step[axis];
        const float other = most[axis] / step[axis];
        last = std::max(last, std::min(one, other));
        if (std::max(one, other) < first) {
            first = std::max(one, other);
            entry_axis = axis;
        }
    }
    if (first < last)
        return std::nullopt;

    Hit hit{.time = 1 - first};
    const Box<3> then = b.moved(step * -first);
    int axis = entry_axis;
    bool positive = axis >= 0 && step[axis] < 0;
    if (entry_axis < 0) {
        const bool parted = last > 0;
        // Two that began the tick touching and only drew apart have nothing new to report.
        if (parted && dot(then.centre() - a.centre(), step) > 0)
            return std::nullopt;
        const glm::vec3 ahead = a.high - (parted ? then : b).low;
        const glm::vec3 behind = (parted ? then : b).high - a.low;
        const glm::vec3 overlap = glm::min(ahead, behind);
        axis = overlap.y <= std::min(overlap.x, overlap.z) ? 1 : overlap.x <= overlap.z ? 0 : 2;
        positive = ahead[axis] <= behind[axis];
    }
    hit.normal[axis] = positive ? 1 : -1;
    hit.depth = std::max(0.0F, positive ? -least[axis] : most[axis]);
    hit.point = Box<3>{glm::max(a.low, then.low), glm::min(a.high, then.high)}.centre();
    return hit;
}

} // namespace

bool measure_solids(const World& world, const Items& items, Slot first, std::span<Octet<3>> boxes) {
    bool travelled = false;
    for (Slot offset = 0; offset < boxes.size() * 8; ++offset) {
        const Slot slot = first + offset;
        Box<3> box;
        if (items.alive(slot) && in_range(items.place(slot)))
            box = reach_of(world, items, slot);
        if (!box.empty()) {
            const Travel travel(items, slot, world.wrap());
            travelled = travelled || travel.step != glm::vec3(0);
            box.add(box.moved(-travel.step));
            // Workspace for the rounding of rotations, and of shifts by the world's period.
            const float slack = (box.high.x - box.low.x + box.high.y - box.low.y + box.high.z -
                                 box.low.z + world.wrap().width + world.wrap().depth) *
                                1e-6F;
            box = Box<3>{box.low - slack, box.high + slack}.moved(travel.to);
        }
        boxes[offset / 8].set(offset % 8, box);
    }
    return travelled;
}

Hit SolidTest::meet(Slot a, Slot b) const {
    const Travel travel_a(a_, a, world_.wrap());
    const Travel travel_b(b_, b, world_.wrap());
    const glm::vec3 offset = world_.wrap().step(travel_b.to - travel_a.to);
    world_.crash_boxes(a_, a, boxes_a_);
    world_.crash_boxes(b_, b, boxes_b_);
    Hit best{.time = -1};
    for (std::uint32_t box_a = 0; box_a < boxes_a_.count; ++box_a) {
        for (std::uint32_t box_b = 0; box_b < boxes_b_.count; ++box_b) {
            const std::optional<Hit> hit =
                sweep(boxes_a_.storage[box_a], boxes_b_.storage[box_b].moved(offset),
                      travel_b.step - travel_a.step);
            if (hit && (best.time < 0 || hit->time < best.time ||
                        (hit->time == best.time && hit->depth > best.depth))) {
                best = *hit;
                best.box_a = box_a;
                best.box_b = box_b;
            }
        }
    }
    best.a = a;
    best.b = b;
    best.point += a_.place(a) - travel_a.step * (1 - best.time);
    return best;
}

std::int64_t SolidTest::times(std::span<const std::array<Slot, 2>> pairs, float* times) const {
    std::size_t work = 0;
    for (const auto& [a, b] : pairs) {
        *times++ = meet(a, b).time;
        work += 60 + 12 * (boxes_a_.count + 1) * (boxes_b_.count + 1);
    }
    return static_cast<std::int64_t>(work);
}

void SolidTest::describe(std::span<Hit> hits) const {
    for (Hit& hit : hits)
        hit = meet(hit.a, hit.b);
}

} // namespace afterglow::geometry
