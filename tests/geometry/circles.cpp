// Circles, the nearest item and items within a distance, against brute force.
#include "afterglow/core/diagnostics.hpp"
#include "playground.hpp"
#include "support/property.hpp"

#include <cstring>
#include <set>

namespace afterglow::test {
namespace {

using geometry::Hit;

enum class Spread { even, mixed_sizes, crowds, outliers, kinds };

FieldValues random_circle(Dice& dice, Spread spread) {
    float x = dice.between(-1, 1);
    float y = dice.between(-1, 1);
    float radius = dice.between(0, 0.04F);
    if (spread == Spread::mixed_sizes)
        radius = dice.below(30) == 0 ? 0.5F : 0.005F;
    if (spread == Spread::crowds) {
        x = static_cast<float>(dice.below(3)) + (dice.below(4) == 0 ? 0 : x * 0.001F);
        y *= dice.below(4) == 0 ? 0 : 0.001F;
        radius *= 0.001F;
    }
    if (spread == Spread::outliers && dice.below(10) == 0) {
        constexpr std::array odd{NAN, INFINITY, -INFINITY, -1.0F, -3e38F, -1e12F};
        *std::array{&x, &y, &radius}[dice.below(3)] = odd[dice.below(odd.size())];
    }
    return {{"x", x}, {"y", y}, {"radius", radius}};
}

/// Changes none, a few or all of a pool's items, so that each kind of upkeep of an index is used.
void stir(Playground& ground, std::size_t pool, Dice& dice, Spread spread) {
    const std::size_t rarity = std::array{1U, 25U, 25U, 100U, 100'000U}[dice.below(5)];
    for (const Slot slot : ground.living(pool)) {
        if (dice.below(rarity) != 0)
            continue;
        const std::size_t change = dice.below(10);
        if (change == 0) {
            ground.state.remove(ground.pool(pool), slot);
        } else if (change == 1) {
            ground.spawn(pool, random_circle(dice, spread));
        } else if (change == 2) {
            for (const auto& [field, value] : random_circle(dice, spread))
                ground.set(pool, slot, field, value);
        } else {
            const float speed = spread == Spread::crowds ? 0.0001F : change == 3 ? 0.5F : 0.01F;
            ground.add(pool, slot, "x", dice.between(-speed, speed));
            ground.add(pool, slot, "y", dice.between(-speed, speed));
        }
    }
}

struct Disc {
    Slot slot;
    glm::dvec2 from;
    glm::dvec2 to;
    double radius;
};

std::vector<Disc> discs_of(const Playground& ground, std::size_t pool) {
    std::vector<Disc> discs;
    for (const Slot slot : ground.living(pool)) {
        const auto get = [&](std::string_view field) { return ground.get(pool, slot, field); };
        if (geometry::in_range(get("x")) && geometry::in_range(get("y")))
            discs.push_back(
                {slot, {get("x.trace"), get("y.trace")}, {get("x"), get("y")}, get("radius")});
    }
    return discs;
}

/// Nothing where rounding may decide.
std::optional<bool> should_meet(const Disc& a, const Disc& b, double tolerance) {
    if (!(a.radius >= 0 && a.radius < 1e18 && b.radius >= 0 && b.radius < 1e18))
        return false;
    const double reach = a.radius + b.radius;
    const double x = b.from.x - a.from.x;
    const double y = b.from.y - a.from.y;
    const double step_x = b.to.x - a.to.x - x;
    const double step_y = b.to.y - a.to.y - y;
    const double closing = -(x * step_x + y * step_y);
    const double squared_step = step_x * step_x + step_y * step_y;
    const double time = closing > 0 ? std::min(closing / squared_step, 1.0) : 1;
    const double gap = std::hypot(x + step_x * time, y + step_y * time) - reach;
    if (std::abs(gap) < tolerance || (std::abs(closing) < 1e-6 * squared_step))
        return std::nullopt;
    return gap < 0;
}

bool hits_are_right(Playground& ground, std::size_t a, std::size_t b, double tolerance) {
    const std::vector<Hit> hits = ground.hits(a, b);
    std::set<std::pair<Slot, Slot>> found;
    for (const Hit& hit : hits)
        found.emplace(hit.a, hit.b);
    const auto earlier = [](const Hit& first, const Hit& second) {
        return first.time < second.time - 1e-5F ||
               (first.time == second.time &&
                std::pair(first.a, first.b) < std::pair(second.a, second.b));
    };
    if (found.size() != hits.size() || !std::ranges::is_sorted(hits, earlier))
        return false;
    const std::vector<Disc> others = discs_of(ground, b);
    for (const Disc& first : discs_of(ground, a)) {
        for (const Disc& second : others) {
            const std::optional<bool> expected = should_meet(first, second, tolerance);
            if ((a == b && first.slot >= second.slot) || expected == false)
                continue;
            if (found.erase({first.slot, second.slot}) == 0 && expected)
                return false;
        }
    }
    return found.empty();
}

bool neighbours_are_right(Playground& ground, const glm::vec2& point, float limit) {
    std::vector<Slot> inside;
    Slot best = no_item;
    float best_squared = geometry::infinity;
    for (const Disc& disc : discs_of(ground, 0)) {
        const glm::vec2 offset = glm::vec2(disc.to) - point;
        if (length(offset) <= limit)
            inside.push_back(disc.slot);
        if (dot(offset, offset) < best_squared && dot(offset, offset) <= limit * limit) {
            best_squared = dot(offset, offset);
            best = disc.slot;
        }
    }
    geometry::World& world = *ground.world;
    return world.nearest<2>(ground.state, ground.pool(0), point, limit, [](std::int64_t) {}) ==
               best &&
           std::ranges::equal(
               world.within<2>(ground.state, ground.pool(0), point, limit, ground.spend), inside,
               {}, &geometry::Neighbour::slot);
}

void populate(Playground& ground, Dice& dice, Spread spread, std::size_t most) {
    for (std::size_t pool = 0; pool < 2; ++pool)
        for (std::size_t count = dice.below(dice.below(3) == 0 ? 12 : most); count > 0; --count)
            ground.spawn(pool, random_circle(dice, spread));
}

const PlaygroundPlan two_pools{.pools = {"x y radius", "x y radius"}};

} // namespace

TEST_CASE("collisions are those that brute force finds") {
    check_property(
        [] {
            Dice dice(*rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
            const auto spread = static_cast<Spread>(dice.below(static_cast<int>(Spread::kinds)));
            Playground ground(two_pools);
            populate(ground, dice, spread, 250);
            for (int round = 0; round < 8; ++round) {
                RC_ASSERT(hits_are_right(ground, dice.below(2), dice.below(2), 1e-6));
                if (dice.below(4) != 0)
                    ground.next_tick();
                stir(ground, 0, dice, spread);
                stir(ground, 1, dice, spread);
            }
        },
        60);
}

TEST_CASE("the nearest item and those within a distance are those that brute force finds") {
    check_property(
        [] {
            Dice dice(*rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
            const auto spread = static_cast<Spread>(dice.below(static_cast<int>(Spread::kinds)));
            Playground ground(two_pools);
            populate(ground, dice, spread, 1500);
            for (int round = 0; round < 8; ++round) {
                for (int query = 0; query < 5; ++query) {
                    const float limit = std::array{0.05F, 0.3F, INFINITY}[dice.below(3)];
                    RC_ASSERT(neighbours_are_right(ground, {dice.between(-1, 1), 0}, limit));
                }
                if (dice.below(2) == 0)
                    ground.next_tick();
                stir(ground, 0, dice, spread);
            }
        },
        24);
}

TEST_CASE("hits and their cost follow from the state, whatever the caches have seen") {
    Dice dice(7);
    Playground warm(two_pools);
    for (int count = 0; count < 1500; ++count)
        warm.spawn(count % 5 == 0 ? 1 : 0, random_circle(dice, Spread::even));
    std::vector<float> snapshot;
    for (int tick = 0; tick < 60; ++tick) {
        warm.next_tick();
        if (tick % 20 == 3)
            snapshot.assign(warm.state.snapshot().begin(), warm.state.snapshot().end());
        if (tick % 20 == 15) {
            std::ranges::copy(snapshot, warm.state.cells());
            warm.state.rewritten();
        }
        stir(warm, 0, dice, Spread::even);
        Playground cold(two_pools);
        std::ranges::copy(warm.state.snapshot(), cold.state.cells());
        warm.spent = 0;
        const std::vector<Hit> expected = cold.hits(1, 0);
        const std::vector<Hit> found = warm.hits(1, 0);
        REQUIRE(found.size() == expected.size());
        const auto bits = [](const Hit& hit) { return std::bit_cast<std::array<int, 12>>(hit); };
        CHECK(std::ranges::equal(found, expected, {}, bits, bits));
        CHECK(warm.spent == cold.spent);
    }
}

TEST_CASE("a slow swarm, whose near pairs are kept, has the collisions that brute force finds") {
    Dice dice(9);
    Playground ground(two_pools);
    for (int count = 0; count < 150; ++count)
        ground.spawn(0,
                     {{"x", dice.between(-1, 1)}, {"y", dice.between(-1, 1)}, {"radius", 0.05F}});
    for (int tick = 0; tick < 70; ++tick) {
        ground.next_tick();
        for (const Slot slot : ground.living(0))
            ground.add(0, slot, slot % 2 == 0 ? "x" : "y", slot % 3 == 0 ? 0.004F : -0.003F);
        if (tick % 9 == 0)
            ground.state.remove(ground.pool(0), ground.living(0).front());
        if (tick == 40)
            ground.spawn(0, {{"radius", 0.3F}});
        CHECK(hits_are_right(ground, 0, 0, 1e-6));
    }
}

TEST_CASE("a hit gives its direction, depth and point") {
    Playground ground(two_pools);
    ground.spawn(0, {{"radius", 3}});
    ground.spawn(1, {{"x", 3}, {"y", 4}, {"radius", 3}});
    const Hit hit = ground.hits(0, 1).at(0);
    CHECK(hit.normal == glm::vec3(0.6F, 0.8F, 0));
    CHECK(hit.depth == 1);
    CHECK(hit.point == glm::vec3(1.5F, 2, 0));
    CHECK(ground.hits(1, 0).at(0).normal == glm::vec3(-0.6F, -0.8F, 0));
}

TEST_CASE("travel is swept, and placing is not") {
    Playground ground({.pools = {"x y vx vy radius", "x y radius"}});
    const Slot shot = ground.spawn(0, {{"x", -1}, {"vx", 120}, {"radius", 0.001F}});
    const Slot far = ground.spawn(1, {{"x", 0.5F}, {"radius", 0.001F}});
    const Slot near = ground.spawn(1, {{"x", -0.5F}, {"radius", 0.001F}});

    SECTION("a fast shot meets thin targets, the nearer first, and then is past them") {
        ground.add(0, shot, "x", 2);
        const std::vector<Hit> hits = ground.hits(0, 1);
        REQUIRE(hits.size() == 2);
        CHECK(hits[0].b == near);
        CHECK(hits[1].b == far);
        CHECK(hits[0].time == Approx(0.249));
        CHECK(hits[0].normal == glm::vec3(1, 0, 0));
        CHECK(hits[0].depth == Approx(1.502));
        CHECK(ground.hits(1, 0).at(0).a == near);
        ground.next_tick();
        CHECK(ground.hits(0, 1).empty());
    }
    SECTION("a target that has moved away in time is missed") {
        ground.add(0, shot, "x", 2);
        ground.add(1, near, "y", 1);
        CHECK(ground.hits(0, 1).size() == 1);
    }
    SECTION("placing") {
        ground.set(0, shot, "x", 1);
        CHECK(ground.hits(0, 1).empty());
    }
    SECTION("a velocity has no say") {
        ground.set(0, shot, "vx", GENERATE(-1.0F, 0.0F, 2.0F));
        ground.add(0, shot, "x", 2);
        CHECK(ground.hits(0, 1).size() == 2);
    }
}

TEST_CASE("a pool with no position is an error that names the fields") {
    Playground ground({.pools = {"x y", "x radius"}});
    ground.spawn(0, {});
    CHECK_THROWS_WITH(ground.hits(0, 1), ContainsSubstring("no place in 2D"));
    CHECK_THROWS_WITH(ground.hits(1, 0), ContainsSubstring("no place in 2D"));
}

} // namespace afterglow::test
