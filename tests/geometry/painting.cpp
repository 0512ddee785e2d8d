// The triangles of the 3D layer: that they are where the collisions and the ground say they are.
#include "afterglow/geometry/shapes.hpp"
#include "afterglow/render/world_painter.hpp"
#include "playground.hpp"
#include "support/property.hpp"

namespace afterglow::test {
namespace {

constexpr const char* drawn_fields = "x y z yaw pitch roll scale mesh face color shadow";
constexpr float painted_aspect = 1.5F;

struct Painted {
    std::array<glm::vec3, 3> corners; ///< Taken back into the world, as a shader would.
    std::uint32_t color;

    glm::vec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3.0F; }
    float area_from_above() const {
        return std::abs(cross(corners[1] - corners[0], corners[2] - corners[0]).y) / 2;
    }
};

std::vector<Painted> paint(Playground& ground, const geometry::Settings& settings) {
    ground.world->change_settings(ground.state, settings);
    render::WorldPainter painter;
    const render::WorldLayer layer = painter.paint(*ground.world, ground.state, painted_aspect, {});
    const auto vector = [](const std::array<float, 3>& values) {
        return glm::vec3(values[0], values[1], values[2]);
    };
    std::vector<Painted> triangles(layer.triangles.size / 3);
    for (std::size_t index = 0; index < layer.triangles.size; ++index) {
        const render::WorldVertex& vertex = layer.triangles[index];
        const glm::vec3 ray =
            vector(layer.forward) +
            (vector(layer.right) * vertex.x * painted_aspect + vector(layer.up) * vertex.y) /
                layer.focal;
        triangles[index / 3].corners[index % 3] =
            vector(layer.eye) + ray * layer.near / vertex.depth;
        triangles[index / 3].color = vertex.color;
    }
    return triangles;
}

geometry::MeshParts lopsided_block() {
    geometry::MeshParts parts = geometry::cube();
    parts.transform({0.4F, 1, 2}, {0.5F, -0.2F, 0.7F});
    for (geometry::Face& face : parts.faces)
        face.paint.two_sided = true;
    return parts;
}

void raise_hills(Playground& ground, std::uint32_t side, float height) {
    Dice dice(3);
    for (std::uint32_t z = 0; z < side; ++z)
        for (std::uint32_t x = 0; x < side; ++x)
            ground.height(x, z) = dice.between(0, height);
}

float total_area(const std::vector<Painted>& triangles) {
    double area = 0;
    for (const Painted& triangle : triangles)
        area += triangle.area_from_above();
    return static_cast<float>(area);
}

} // namespace

TEST_CASE("what is drawn and what collides agree, under every rotation and across the wrap") {
    check_property([] {
        Dice dice(*rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
        Playground ground({.pools = {drawn_fields, "x y z"},
                           .capacity = 8,
                           .meshes = {lopsided_block()},
                           .terrain_side = 64,
                           .wraps = true});
        const glm::vec3 place(dice.between(-2, 2), 200, dice.between(-2, 2));
        ground.spawn(0, {{"mesh", 1},
                         {"x", place.x + 64.0F * dice.below(3)},
                         {"y", place.y},
                         {"z", place.z - 64.0F * dice.below(3)},
                         {"yaw", dice.between(-7, 7)},
                         {"pitch", dice.between(-7, 7)},
                         {"roll", dice.between(-7, 7)},
                         {"scale", dice.between(0.5F, 2)}});
        const glm::vec3 eye = place + glm::vec3(dice.between(-9, 9), dice.between(-9, 9), 14);
        geometry::Box<3> drawn;
        for (const Painted& triangle : paint(ground, {.eye = eye, .target = place, .range = 30}))
            for (const glm::vec3& corner : triangle.corners)
                drawn.add(corner);
        const Slot probe = ground.spawn(1, {});
        for (int side = 0; side < 6; ++side) {
            for (const float beyond : {-0.002F, 0.002F}) {
                glm::vec3 point = drawn.centre();
                point[side / 2] =
                    side % 2 == 0 ? drawn.low[side / 2] - beyond : drawn.high[side / 2] + beyond;
                for (int axis = 0; axis < 3; ++axis)
                    ground.set(1, probe, geometry::traced_fields[axis], point[axis]);
                RC_ASSERT(ground.hits(1, 0).size() == (beyond < 0 ? 1U : 0U));
            }
        }
    });
}

TEST_CASE("back faces and what is out of view are dropped, and the near plane clips") {
    Playground ground({.pools = {drawn_fields}, .meshes = {geometry::cube(), geometry::plane()}});
    const Slot item = ground.spawn(0, {{"mesh", 1}});
    CHECK(paint(ground, {.eye = {0, 0, 5}}).size() == 2);
    CHECK(paint(ground, {.eye = {4, 4, 4}}).size() == 6);
    CHECK(paint(ground, {.eye = {0, 0, 5}, .target = {0, 0, 9}}).empty());
    CHECK(paint(ground, {.eye = {0, 0, 5}, .range = 4}).empty());

    ground.set(0, item, "mesh", 2);
    ground.set(0, item, "scale", 50);
    const std::vector<Painted> floor =
        paint(ground, {.eye = {0, 0.01F, 0}, .target = {0, 0.01F, -1}});
    CHECK_FALSE(floor.empty());
    for (const Painted& triangle : floor) {
        for (const glm::vec3& corner : triangle.corners) {
            CHECK(corner.z <= -0.0999F);
            CHECK(corner.y == Approx(0).margin(1e-3));
        }
    }
}

TEST_CASE("every built-in shape shows its outside") {
    for (const geometry::MeshParts& parts :
         {geometry::cube(), geometry::pyramid(), geometry::sphere(7), geometry::cone(5),
          geometry::cylinder(6)}) {
        const geometry::Mesh mesh(parts);
        CHECK(std::ranges::all_of(mesh.faces(), [](const geometry::Face& face) {
            return dot(face.normal, face.centre()) > 0.05F;
        }));
    }
}

TEST_CASE("faces are shaded by the light's angle and by depth") {
    Playground ground({.pools = {drawn_fields}, .meshes = {geometry::cube()}});
    ground.spawn(0, {{"mesh", 1}, {"color", 0xc80000}});
    geometry::Settings settings{
        .eye = {0, 0, 10.5F}, .light = {0, 0, 3}, .ambient = 0.25F, .fog_start = 20, .fog_end = 40};
    CHECK(paint(ground, settings).at(0).color == 0xff000000 + 200);
    settings.light = {0, 1, 0};
    CHECK(paint(ground, settings).at(0).color == 0xff000000 + 50);
    settings.eye.z = 30.5F;
    CHECK(paint(ground, settings).at(0).color == 0xff000000 + 25);
}

TEST_CASE("the terrain is drawn at the ground's height, and a patch is cut exactly") {
    Playground ground({.terrain_side = 16, .wraps = true, .water = 0.3F});
    raise_hills(ground, 16, 1);
    const std::vector<Painted> triangles = paint(ground, {.eye = {-1, 30, 2},
                                                          .target = {-1, 0, 0},
                                                          .patch_centre = {-0.7F, 0.2F},
                                                          .patch_size = {20.5F, 9}});
    CHECK(total_area(triangles) == Approx(20.5 * 9).epsilon(1e-4));
    const geometry::Terrain terrain = *ground.world->terrain(ground.state);
    CHECK(std::ranges::all_of(triangles, [&](const Painted& triangle) {
        const glm::vec3 centre = triangle.centre();
        return std::abs(terrain.surface(centre.x, centre.z).height - centre.y) < 1e-3F;
    }));
}

TEST_CASE("a long view covers the terrain once, with few triangles") {
    Playground ground({.terrain_side = 1000});
    const std::vector<Painted> triangles =
        paint(ground, {.eye = {50, 2000, 60}, .target = {50, 0, 59}, .range = 3000});
    CHECK(total_area(triangles) == Approx(999 * 999).epsilon(1e-4));
    CHECK(triangles.size() < 200'000);
}

TEST_CASE("a shadow lies on the hills straight below, even if its item is out of view") {
    Playground ground({.pools = {drawn_fields}, .meshes = {geometry::cube()}, .terrain_side = 16});
    raise_hills(ground, 16, 1);
    const geometry::Settings settings{.eye = {8, 20, 9}, .target = {8, 0, 8}};
    const std::size_t tiles = paint(ground, settings).size();
    ground.spawn(0, {{"mesh", 1},
                     {"x", 7.3F},
                     {"y", 500},
                     {"z", 8},
                     {"yaw", 0.4F},
                     {"scale", 3},
                     {"shadow", 1}});
    std::vector<Painted> shadow = paint(ground, settings);
    shadow.erase(shadow.begin(), shadow.begin() + static_cast<std::ptrdiff_t>(tiles));
    CHECK(total_area(shadow) == Approx(9).epsilon(0.01));
    const geometry::Terrain terrain = *ground.world->terrain(ground.state);
    for (const Painted& triangle : shadow) {
        const glm::vec3 centre = triangle.centre();
        CHECK(centre.y - terrain.surface(centre.x, centre.z).height == Approx(0.04).margin(0.015));
        CHECK(distance(glm::vec2(centre.x, centre.z), {7.3F, 8}) < 2.13F);
    }
}

TEST_CASE("shards begin exactly where the faces were") {
    Playground ground({.pools = {drawn_fields, drawn_fields}, .meshes = {lopsided_block()}});
    const Slot whole = ground.spawn(
        0, {{"mesh", 1}, {"x", 1}, {"yaw", 1}, {"pitch", 2}, {"roll", 3}, {"scale", 1.5F}});
    const std::vector<Painted> before = paint(ground, {});
    CHECK(ground.world->shatter(ground.state, ground.pool(0), whole, ground.pool(1), 1) == 12);
    ground.state.remove(ground.pool(0), whole);
    CHECK(std::ranges::equal(paint(ground, {}), before, [](const Painted& a, const Painted& b) {
        return distance(a.corners[0], b.corners[0]) < 1e-3F &&
               distance(a.centre(), b.centre()) < 1e-3F;
    }));
}

TEST_CASE("no value of a field or setting upsets the painter or the collisions") {
    constexpr std::array odd{NAN,    INFINITY, -INFINITY, 3e38F, -1e17F, 1e8F,
                             1e-30F, -1.0F,    0.0F,      1.0F,  2.0F};
    Dice dice(11);
    for (int round = 0; round < 120; ++round) {
        Playground ground({.pools = {drawn_fields},
                           .capacity = 16,
                           .meshes = {geometry::pyramid(), {.dot_size = 1}},
                           .terrain_side = 40,
                           .wraps = round % 4 == 0});
        for (int count = 0; count < 12; ++count) {
            const Slot slot =
                ground.spawn(0, {{"mesh", 1 + count % 2}, {"shadow", 1}, {"x", 2}, {"y", 1}});
            ground.add(0, slot, ground.pool(0).fields[dice.below(11)].name,
                       odd[dice.below(odd.size())]);
        }
        ground.height(1, 1) = odd[dice.below(odd.size())];
        auto values = std::bit_cast<std::array<float, geometry::setting_names.size()>>(
            geometry::Settings{.range = 12});
        for (int count = 0; count < (round % 4 == 0 ? 0 : 3); ++count)
            values[dice.below(values.size())] = odd[dice.below(odd.size())];
        ground.world->change_settings(ground.state, std::bit_cast<geometry::Settings>(values));
        render::WorldPainter painter;
        const render::WorldLayer layer =
            painter.paint(*ground.world, ground.state, 1, {true, true});
        CHECK(std::ranges::all_of(layer.triangles, [](const render::WorldVertex& vertex) {
            return std::isfinite(vertex.x + vertex.y) && vertex.depth > 0 && vertex.depth <= 1;
        }));
        for (const std::vector<geometry::Hit>& hits : {ground.hits(0, 0), ground.ground_hits(0)}) {
            CHECK(std::ranges::all_of(
                hits,
                [](const geometry::Hit& hit) {
                    return hit.depth >= 0 && hit.time >= 0 && hit.time <= 1;
                }));
        }
    }
}

TEST_CASE("the minimap shows land and water from above") {
    Playground ground({.terrain_side = 512, .water = 0.5F});
    ground.height(100, 20) = 1;
    render::WorldPainter painter;
    const render::Texture map =
        painter.paint(*ground.world, ground.state, 1, {false, true}).minimap;
    REQUIRE(map.size == render::Size{256, 256});
    const std::uint8_t* land = map.pixels + (10 * 256 + 50) * 4;
    CHECK(land[1] > land[2]);
    CHECK(map.pixels[1] < map.pixels[2]);
    ground.height(100, 20) = 0;
    CHECK(painter.paint(*ground.world, ground.state, 1, {false, true}).minimap.revision !=
          map.revision);
}

TEST_CASE("outlines trace circles and crash boxes") {
    std::vector<render::OutlineSegment> segments;
    SECTION("a circle, as the view has it") {
        Playground ground({.pools = {"x y radius"}});
        ground.spawn(0, {{"x", 5}, {"radius", 0.25F}});
        ground.spawn(0, {{"x", 50}, {"radius", 0.25F}});
        render::outline_shapes(*ground.world, ground.state, ground.pool(0), 1, {5, 0, 2}, segments);
        CHECK(segments.size() > 8);
        for (const render::OutlineSegment& segment : segments)
            CHECK(std::hypot(segment.to[0], segment.to[1]) == Approx(0.5));
    }
    SECTION("a box's twelve edges") {
        Playground ground({.pools = {drawn_fields}, .meshes = {geometry::cube()}});
        ground.spawn(0, {{"mesh", 1}});
        render::outline_shapes(*ground.world, ground.state, ground.pool(0), 1, {}, segments);
        CHECK(segments.size() == 12);
    }
}

} // namespace afterglow::test
