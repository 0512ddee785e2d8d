// Collisions, and the questions about what is near, for scripts.
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "bindings/ids.hpp"

#include <fmt/core.h>

namespace afterglow::player {
namespace {

const std::vector<std::string>& hit_details() {
    static const std::vector<std::string> names{"nx", "ny", "nz", "depth", "time",
                                                "x",  "y",  "z",  "box_a", "box_b"};
    return names;
}

geometry::Spend budget_of(const vm::Call& call) {
    return [&call](std::int64_t units) { call.spend(units); };
}

/// What is left of the budget tells a tick's calls apart, and is the same whenever it is run again.
std::uint64_t seed_of(const vm::Call& call) {
    return static_cast<std::uint64_t>(call.budget);
}

/// Turns hits into an iterator's rows, and logs them if the inspector asks.
class HitRows {
public:
    HitRows(const vm::Call& call, const Pool& a, const Pool* b)
        : rows_(call.rows), services_(call.host<Services>().world), a_(a), b_(b),
          has_details_(!call.omits_details), is_logged_(services_.logs && services_.logs(a, b)),
          width_((has_details_ ? hit_details().size() : 0) + (b != nullptr ? 2 : 1)) {}

    geometry::HitReceiver receiver() {
        return {[this](std::size_t count) { expect(count); },
                [this](std::span<const geometry::Hit> hits) { take(hits); },
                has_details_ || is_logged_};
    }

private:
    void expect(std::size_t count) {
        next_ = rows_.size();
        rows_.resize(next_ + count * width_);
    }

    void take(std::span<const geometry::Hit> hits) {
        float* row = rows_.data() + next_;
        for (const geometry::Hit& hit : hits) {
            *row++ = static_cast<float>(hit.a);
            if (b_ != nullptr)
                *row++ = static_cast<float>(hit.b);
            if (!has_details_)
                continue;
            // Adding 0 turns -0 into 0.
            const std::array details{hit.normal.x + 0.0F,
                                     hit.normal.y + 0.0F,
                                     hit.normal.z + 0.0F,
                                     hit.depth,
                                     hit.time,
                                     hit.point.x,
                                     hit.point.y,
                                     hit.point.z,
                                     static_cast<float>(hit.box_a),
                                     static_cast<float>(hit.box_b)};
            row = std::ranges::copy(details, row).out;
        }
        next_ += hits.size() * width_;
        if (!is_logged_)
            return;
        for (const geometry::Hit& hit : hits)
            if (services_.log.size() < max_logged_hits)
                services_.log.push_back({&a_, b_, hit});
    }

    std::vector<float>& rows_;
    WorldServices& services_;
    const Pool& a_;
    const Pool* b_;
    bool has_details_;
    bool is_logged_;
    std::size_t width_;
    std::size_t next_ = 0;
};

/// The point in the arguments after the first. In 2D the third coordinate is dropped.
template <int Axes>
geometry::Point<Axes> point_after_pool(const vm::Call& call) {
    return geometry::Point<Axes>(glm::vec3(call[1], call[2], call[Axes]));
}

template <int Axes>
float find_nearest(const vm::Call& call) {
    return static_cast<float>(
        shapes_of(call).nearest<Axes>(call.state, call.pool(0), point_after_pool<Axes>(call),
                                      call[Axes + 1], budget_of(call), no_item, seed_of(call)));
}

float find_nearest_to_item(const vm::Call& call) {
    const auto [own_pool, slot] = call.item(0);
    const Pool& pool = call.pool(1);
    geometry::World& world = shapes_of(call);
    const geometry::Items& own = world.items(call.state, own_pool);
    const Slot except = &pool == &own_pool ? slot : no_item;
    const bool in_3d =
        own.position[2].present() && world.items(call.state, pool).position[2].present();
    return static_cast<float>(in_3d
                                  ? world.nearest<3>(call.state, pool, own.place<3>(slot), call[2],
                                                     budget_of(call), except, seed_of(call))
                                  : world.nearest<2>(call.state, pool, own.place<2>(slot), call[2],
                                                     budget_of(call), except, seed_of(call)));
}

template <int Axes>
void find_within(const vm::Call& call) {
    const std::span<const geometry::Neighbour> found =
        shapes_of(call).within<Axes>(call.state, call.pool(0), point_after_pool<Axes>(call),
                                     call[Axes + 1], budget_of(call), seed_of(call));
    const std::size_t first = call.rows.size();
    call.rows.resize(first + found.size() * (Axes + 2));
    float* row = call.rows.data() + first;
    for (const geometry::Neighbour& neighbour : found) {
        *row++ = static_cast<float>(neighbour.slot);
        for (int axis = 0; axis < Axes; ++axis)
            *row++ = neighbour.offset[axis];
        *row++ = neighbour.distance;
    }
}

void add_hits(vm::Host& host) {
    constexpr vm::ParameterKind pool = vm::ParameterKind::pool;
    host.iterators.push_back(
        {.id = iterator_id::collisions,
         .name = "collisions",
         .parameters = {{"a", pool}, {"b", pool}},
         .items = {0, 1},
         .details = hit_details(),
         .traces = true,
         .help = {"Collisions",
                  "Each pair of items that touch, or met during this tick's moves, earliest first. "
                  "Shapes are circles, or crash boxes if either pool has a `mesh`.",
                  "pool balls[50] { x, y, radius = 0.1 }\n"
                  "for (a, b, hit in collisions(balls, balls)) {\n"
                  "    a.x -= hit.nx * hit.depth;\n    a.y -= hit.ny * hit.depth;\n}"},
         .run =
             [](const vm::Call& call) {
                 HitRows rows(call, call.pool(0), &call.pool(1));
                 shapes_of(call).collisions(call.state, call.pool(0), call.pool(1), budget_of(call),
                                            rows.receiver());
             },
         .can_omit_details = true});
    host.iterators.push_back(
        {.id = iterator_id::ground_collisions,
         .name = "ground_collisions",
         .parameters = {{"pool", pool}},
         .items = {0},
         .details = hit_details(),
         .traces = true,
         .help = {"Collisions",
                  "Each item whose crash boxes touch the terrain, or met it during this tick's "
                  "moves.",
                  "array heights[64, 64];\nterrain { heights = heights }\n"
                  "pool bombs[50] { x, y, z, radius = 0.1 }\n"
                  "for (b, hit in ground_collisions(bombs)) { print(hit.x, hit.z); remove(b); }"},
         .run =
             [](const vm::Call& call) {
                 HitRows rows(call, call.pool(0), nullptr);
                 shapes_of(call).ground_collisions(call.state, call.pool(0), budget_of(call),
                                                   rows.receiver());
             },
         .can_omit_details = true});
}

void add_neighbours(vm::Host& host) {
    const vm::Parameter pool{"pool", vm::ParameterKind::pool};
    const vm::Parameter limit{"limit", vm::ParameterKind::number, geometry::infinity};
    const auto help = [](const char* text, const char* use) {
        return vm::Help{"Collisions", text, fmt::format("pool foes[50] {{ x, y, z }}\n{}", use)};
    };
    host.iterators.push_back(
        {.id = iterator_id::within,
         .name = "within",
         .parameters = {pool, {"x"}, {"y"}, {"distance"}},
         .items = {0},
         .details = {"dx", "dy", "distance"},
         .help = help("Each item whose centre is at most `distance` from the point, in pool order.",
                      "for (f, to in within(foes, 0, 0, 0.5)) f.x += to.dx * dt;"),
         .run = find_within<2>});
    host.iterators.push_back({.id = iterator_id::within_3d,
                              .name = "within_3d",
                              .parameters = {pool, {"x"}, {"y"}, {"z"}, {"distance"}},
                              .items = {0},
                              .details = {"dx", "dy", "dz", "distance"},
                              .help = help("`within` for the 3D world, across its wrap too.",
                                           "for (f in within_3d(foes, 0, 0, 0, 5)) remove(f);"),
                              .run = find_within<3>});
    host.functions.push_back(
        {.id = function_id::nearest,
         .name = "nearest",
         .parameters = {pool, {"x"}, {"y"}, limit},
         .help =
             help("The item whose centre is nearest to the point and at most `limit` away, or 0.",
                  "let f = nearest(foes, 0, 0);\nif (f) remove(f);"),
         .run = find_nearest<2>,
         .item_of = 0});
    host.functions.push_back(
        {.id = function_id::nearest_3d,
         .name = "nearest_3d",
         .parameters = {pool, {"x"}, {"y"}, {"z"}, limit},
         .help = help("`nearest` for the 3D world, across its wrap too.",
                      "let f = nearest_3d(foes, 0, 0, 0, 20);\nif (f) remove(f);"),
         .run = find_nearest<3>,
         .item_of = 0});
    host.functions.push_back(
        {.id = function_id::nearest_to,
         .name = "nearest_to",
         .parameters = {{"item", vm::ParameterKind::item}, pool, limit},
         .help = help("The item nearest to `item`, other than itself, or 0. It measures in 3D if "
                      "both pools have `z`.",
                      "for (f in foes) {\n    let other = nearest_to(f, foes, 0.1);\n"
                      "    if (other) remove(other);\n}"),
         .run = find_nearest_to_item,
         .item_of = 1});
}

} // namespace

void add_collision_bindings(vm::Host& host) {
    host.watched_fields.assign(geometry::watched_fields.begin(), geometry::watched_fields.end());
    host.traced_fields.assign(geometry::traced_fields.begin(), geometry::traced_fields.end());
    add_hits(host);
    add_neighbours(host);
}

std::string describe(const LoggedHit& logged) {
    const geometry::Hit& hit = logged.hit;
    const bool flat = logged.b != nullptr && logged.a->find_field("mesh") == nullptr &&
                      logged.b->find_field("mesh") == nullptr;
    const auto item = [&](const Pool& pool, Slot slot, std::uint32_t box) {
        const std::string name = fmt::format("{}[{}]", pool.name, slot - first_slot);
        return flat ? name : fmt::format("{} box {}", name, box);
    };
    const auto vector = [&](const glm::vec3& values) {
        const glm::vec3 shown = values + 0.0F;
        return flat ? fmt::format("({:.4g}, {:.4g})", shown.x, shown.y)
                    : fmt::format("({:.6g}, {:.6g}, {:.6g})", shown.x, shown.y, shown.z);
    };
    return fmt::format("{} hit {} at {}, direction {}, depth {:.4g}",
                       item(*logged.a, hit.a, hit.box_a),
                       logged.b != nullptr ? item(*logged.b, hit.b, hit.box_b) : "the ground",
                       vector(hit.point), vector(hit.normal), hit.depth);
}

} // namespace afterglow::player
