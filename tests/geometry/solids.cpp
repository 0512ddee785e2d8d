// Crash boxes and the terrain.
#include "afterglow/geometry/shapes.hpp"
#include "playground.hpp"
#include "support/property.hpp"

#include <numbers>
#include <set>

namespace afterglow::test {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
constexpr const char* body_fields = "x y z yaw pitch roll scale mesh";

/// Reaches from the origin to z = 2.
geometry::MeshParts beam() {
    geometry::MeshParts parts = geometry::cube();
    parts.transform({0.2F, 0.4F, 2}, {0, 0, 1});
    return parts;
}

geometry::MeshParts beam_with_boxes() {
    geometry::MeshParts parts = beam();
    parts.boxes = {{{{-0.1F, -0.1F, 1}, {0.1F, 0.1F, 2}}, true},
                   {{{-0.1F, -1, 1}, {0.1F, -0.5F, 2}}, false}};
    return parts;
}

/// The boxes around each crash box's eight corners, each turned by one angle after another.
std::vector<geometry::Box<3>> boxes_by_corners(const Playground& ground, std::size_t pool,
                                               Slot slot) {
    const auto get = [&](std::string_view field) { return ground.get(pool, slot, field); };
    const auto turn = [](float& from, float& to, float angle) {
        const float turned = from * std::cos(angle) - to * std::sin(angle);
        to = from * std::sin(angle) + to * std::cos(angle);
        from = turned;
    };
    std::vector<geometry::Box<3>> boxes;
    for (const auto& [box, turns] : ground.world->mesh(get("mesh"))->crash_boxes()) {
        boxes.emplace_back();
        for (int corner = 0; corner < 8; ++corner) {
            glm::vec3 point =
                glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
            if (turns) {
                turn(point.x, point.y, get("roll"));
                turn(point.y, point.z, get("pitch"));
                turn(point.z, point.x, get("yaw"));
            }
            boxes.back().add(point * get("scale") + glm::vec3(get("x"), get("y"), get("z")));
        }
    }
    return boxes;
}

float least_gap(std::span<const geometry::Box<3>> first, std::span<const geometry::Box<3>> second,
                const geometry::Wrap& wrap) {
    float least = geometry::infinity;
    for (const geometry::Box<3>& a : first) {
        for (const geometry::Box<3>& b : second) {
            const glm::vec3 gap =
                glm::abs(wrap.step(b.centre() - a.centre())) - (a.size() + b.size()) / 2.0F;
            least = std::min(least, std::max({gap.x, gap.y, gap.z}));
        }
    }
    return least;
}

} // namespace

TEST_CASE("crash boxes meet as brute force says, turned any way and across the wrap") {
    check_property(
        [] {
            Dice dice(*rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
            Playground ground({.pools = {body_fields, body_fields},
                               .meshes = {beam(), beam_with_boxes()},
                               .terrain_side = 20,
                               .wraps = dice.below(3) != 0});
            for (int count = 0; count < 130; ++count)
                ground.spawn(dice.below(2), {{"x", dice.between(-20, 20)},
                                             {"y", dice.between(0, 3)},
                                             {"z", dice.between(0, 20)},
                                             {"yaw", dice.between(-7, 7)},
                                             {"pitch", dice.between(-7, 7)},
                                             {"roll", dice.between(-7, 7)},
                                             {"scale", dice.between(0.1F, 1.5F)},
                                             {"mesh", 1 + count % 2}});
            const std::size_t other = dice.below(2);
            std::multiset<std::pair<Slot, Slot>> found;
            for (const geometry::Hit& hit : ground.hits(0, other))
                found.emplace(hit.a, hit.b);
            std::vector<std::vector<geometry::Box<3>>> others;
            for (const Slot b : ground.living(other))
                others.push_back(boxes_by_corners(ground, other, b));
            for (const Slot a : ground.living(0)) {
                const std::vector<geometry::Box<3>> own = boxes_by_corners(ground, 0, a);
                for (Slot b = first_slot; b < first_slot + others.size(); ++b) {
                    const float gap = least_gap(own, others[b - first_slot], ground.world->wrap());
                    const bool expected = gap < 0 && (other != 0 || a < b);
                    RC_ASSERT(std::abs(gap) < 1e-4F || found.count({a, b}) == (expected ? 1U : 0U));
                }
            }
        },
        20);
}

TEST_CASE("a hit names the boxes that met, with their direction and depth") {
    Playground ground({.pools = {body_fields, "x y z radius"}, .meshes = {beam_with_boxes()}});
    ground.spawn(0, {{"mesh", 1}, {"yaw", quarter_turn}});
    const Slot probe = ground.spawn(1, {{"x", 2.05F}, {"radius", 0.1F}});
    geometry::Hit hit = ground.hits(0, 1).at(0);
    CHECK(hit.box_a == 0);
    CHECK(hit.normal == glm::vec3(1, 0, 0));
    CHECK(hit.depth == Approx(0.05).margin(1e-5));

    ground.set(1, probe, "x", 0);
    ground.set(1, probe, "y", -1.08F);
    ground.set(1, probe, "z", 1.5F);
    hit = ground.hits(1, 0).at(0);
    CHECK(hit.box_b == 1);
    CHECK(hit.normal == glm::vec3(0, 1, 0));
    CHECK(hit.depth == Approx(0.02).margin(1e-5));
}

TEST_CASE("a fast shot hits a thin wall, also across the wrap, and a placed one does not") {
    Playground ground({.pools = {"x y z vx", body_fields},
                       .meshes = {beam()},
                       .terrain_side = 64,
                       .wraps = true});
    const Slot shot = ground.spawn(0, {{"x", 60}, {"z", 1}, {"vx", 600}});
    ground.spawn(1, {{"mesh", 1}, {"x", 1}});
    ground.spawn(1, {{"mesh", 1}, {"x", 30}});
    ground.add(0, shot, "x", 10);
    ground.add(0, shot, "x", GENERATE(0.0F, -64.0F));
    const std::vector<geometry::Hit> hits = ground.hits(0, 1);
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].b == first_slot);
    CHECK(hits[0].time == Approx(0.49));
    CHECK(hits[0].normal == glm::vec3(1, 0, 0));
    ground.set(0, shot, "x", 6);
    CHECK(ground.hits(0, 1).empty());
}

TEST_CASE("nearest and within reach across the wrap") {
    Playground ground({.pools = {"x y z"}, .terrain_side = 64, .wraps = true});
    ground.spawn(0, {{"x", 5}, {"z", 1}});
    const Slot across = ground.spawn(0, {{"x", 63 + 128}, {"z", -1}});
    CHECK(ground.world->nearest<3>(ground.state, ground.pool(0), {1, 0, 1}, INFINITY,
                                   [](std::int64_t) {}) == across);
    const auto found =
        ground.world->within<3>(ground.state, ground.pool(0), {1, 0, 1}, 3, ground.spend);
    REQUIRE(found.size() == 1);
    CHECK(found[0].offset == glm::vec3(-2, 0, -2));
}

TEST_CASE("the ground is two flat triangles a tile, under its water") {
    Playground ground({.terrain_side = 4, .wraps = GENERATE(false, true), .water = 0.5F});
    ground.height(1, 1) = ground.height(1, 2) = ground.height(2, 2) = 1;
    ground.height(2, 1) = 3;
    ground.height(0, 0) = NAN;
    const geometry::Terrain terrain = *ground.world->terrain(ground.state);
    CHECK(terrain.surface(2, 1).height == 3);
    CHECK(terrain.surface(1.75F, 1.25F).height == 2);
    CHECK(terrain.surface(1.75F, 1.25F).slope_z == -2);
    CHECK(terrain.surface(1.25F, 1.75F).height == 1);
    CHECK_FALSE(terrain.surface(1.25F, 1.75F).water);
    CHECK(terrain.surface(0.1F, 2.9F).water);
    CHECK(terrain.surface(-2, 9).height == (terrain.wraps ? 3 : 0.5F));
    for (const float odd : {NAN, INFINITY, -3e38F, -1e-30F})
        CHECK(terrain.surface(odd, odd).height == 0.5F);
}

TEST_CASE("items meet the terrain by height, all along their travel") {
    Playground ground({.pools = {body_fields}, .meshes = {beam()}, .terrain_side = 32});
    for (std::uint32_t z = 0; z < 32; ++z)
        ground.height(10, z) = 4;
    const Slot item = ground.spawn(0, {{"mesh", 1}, {"x", 2}, {"y", 1}, {"z", 5}});
    CHECK(ground.ground_hits(0).empty());

    SECTION("by dipping its nose") {
        ground.set(0, item, "pitch", quarter_turn);
        const geometry::Hit hit = ground.ground_hits(0).at(0);
        CHECK(hit.depth == Approx(1));
        CHECK(hit.normal == glm::vec3(0, -1, 0));
    }
    SECTION("by flying through a ridge") {
        ground.add(0, item, "x", 20);
        const geometry::Hit hit = ground.ground_hits(0).at(0);
        CHECK(hit.point.x == Approx(9.2).margin(0.01));
        CHECK(hit.normal.x > 0.9F);
    }
    SECTION("but not by lifting off") {
        ground.set(0, item, "y", 0.2F);
        CHECK(ground.ground_hits(0).size() == 1);
        ground.add(0, item, "y", 0.01F);
        CHECK(ground.ground_hits(0).empty());
    }
}

} // namespace afterglow::test
