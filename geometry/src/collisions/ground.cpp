// World::ground_collisions: crash boxes against the terrain's height.
#include "collisions/travel.hpp"
#include "world/caches.hpp"

namespace afterglow::geometry {
namespace {

/// The highest ground under a box.
struct HighestGround {
    glm::vec3 point{0, -infinity, 0};
    std::int64_t samples = 0;

    /// The highest point of flat triangles is at a corner of the box, or on a line of the grid.
    HighestGround(const Terrain& terrain, const Box<3>& box) {
        constexpr int most_lines = 32;
        const auto each_line = [](float low, float high, const auto& visit) {
            visit(low);
            const float stride = std::max(1.0F, std::ceil((high - low) / most_lines));
            float line = std::floor(low) + 1;
            for (int count = 0; count < most_lines && line < high; ++count, line += stride)
                visit(line);
            if (high > low)
                visit(high);
        };
        each_line(box.low.z, box.high.z, [&](float z) {
            each_line(box.low.x, box.high.x, [&](float x) {
                const float height = terrain.surface(x, z).height;
                if (height > point.y)
                    point = {x, height, z};
                ++samples;
            });
        });
    }
};

/// Follows one item's travel over the terrain.
class GroundSweep {
public:
    GroundSweep(const Terrain& terrain, const Travel& travel)
        : terrain_(terrain), travel_(travel) {}

    std::int64_t samples() const { return samples_; }

    /// When the box first touched, or a negative number.
    float time(const Box<3>& box) {
        // One that was touching and only lifted off has nothing new to report.
        const bool began_touching = touches(box, 0);
        if (travel_.step == glm::vec3(0) || (began_touching && touches(box, 1)))
            return began_touching ? 0 : -1;
        const float across = std::max(std::abs(travel_.step.x), std::abs(travel_.step.z));
        const int steps = static_cast<int>(std::min(across * 4, 1023.0F)) + 1;
        bool clear = !began_touching;
        for (int step = 1; step <= steps; ++step) {
            const float time = static_cast<float>(step) / static_cast<float>(steps);
            if (!touches(box, time))
                clear = true;
            else if (clear)
                return bisect(box, static_cast<float>(step - 1) / static_cast<float>(steps), time);
        }
        return -1;
    }

    Hit describe(const Box<3>& box, float time) {
        const glm::vec3 point = highest_ground(box, time).point;
        const glm::vec3 up = terrain_.surface(point.x, point.z).normal();
        const glm::vec3 lowest = glm::vec3(point.x, at(box, time).low.y, point.z);
        const float depth = dot(point - lowest - travel_.step * (1 - time), up);
        return {.normal = -up, .depth = std::max(0.0F, depth), .time = time, .point = point};
    }

private:
    Box<3> at(const Box<3>& box, float time) const {
        return box.moved(travel_.to - travel_.step * (1 - time));
    }
    HighestGround highest_ground(const Box<3>& box, float time) {
        const HighestGround found(terrain_, at(box, time));
        samples_ += found.samples;
        return found;
    }
    bool touches(const Box<3>& box, float time) {
        return at(box, time).low.y <= highest_ground(box, time).point.y;
    }
    float bisect(const Box<3>& box, float clear, float touching) {
        for (int halving = 0; halving < 10; ++halving) {
            const float middle = (clear + touching) / 2;
            if (touches(box, middle))
                touching = middle;
            else
                clear = middle;
        }
        return touching;
    }

    const Terrain& terrain_;
    const Travel& travel_;
    std::int64_t samples_ = 0;
};

} // namespace

void World::ground_collisions(const State& state, const Pool& pool, const Spend& spend,
                              const HitReceiver& receiver) {
    const Terrain* const land = terrain(state);
    const Items& all = items(state, pool);
    std::vector<Hit>& hits = caches_->hits;
    hits.clear();
    CrashBoxes boxes;
    for (Slot slot = first_slot; land != nullptr && slot < state.header(pool).end; ++slot) {
        if (!all.alive(slot) || !in_range(all.place(slot)))
            continue;
        const Travel travel(all, slot, wrap_);
        GroundSweep over_ground(*land, travel);
        crash_boxes(all, slot, boxes);
        std::optional<Hit> best;
        for (std::uint32_t box = 0; box < boxes.count; ++box) {
            const float time = over_ground.time(boxes.storage[box]);
            if (time < 0 || (best && time > best->time))
                continue;
            Hit hit = over_ground.describe(boxes.storage[box], time);
            hit.a = slot;
            hit.box_a = box;
            hit.point += all.place(slot) - travel.to;
            if (!best || time < best->time || hit.depth > best->depth)
                best = hit;
        }
        if (best)
            hits.push_back(*best);
        spend(40 + over_ground.samples() * 8);
    }
    spend(50 + state.header(pool).end);
    receiver.expect(hits.size());
    receiver.take(hits);
}

} // namespace afterglow::geometry
