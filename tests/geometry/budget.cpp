// What queries spend: the same whatever their index has seen, much where they are slow, and little
// where they are not.
#include "geometry/playground.hpp"
#include "support/catch.hpp"

#include <cmath>

namespace afterglow::test {
namespace {

constexpr int crowd = 4000;
constexpr int searches = 2000;
const PlaygroundPlan dots{.pools = {"x y z radius"}, .capacity = crowd};

template <typename Place>
void spawn_crowd(Playground& ground, const Place& place) {
    for (int count = 0; count < crowd; ++count) {
        const glm::vec2 at = place();
        ground.spawn(0, {{"x", at.x}, {"y", at.y}, {"radius", 0.01F}});
    }
}

void spawn_ring(Playground& ground, Dice& dice) {
    spawn_crowd(
        ground,
        [&] {
            const float angle = dice.between(0, 6.3F);
            return glm::vec2(std::cos(angle), std::sin(angle)) * 100.0F;
        });
}

/// The mean cost of `nearest` and of `within` at the origin, and then of the same in 3D.
std::array<std::int64_t, 4> search_costs(Playground& ground, float distance, int count = searches) {
    const auto mean = [&](const auto& search) {
        ground.spent = 0;
        for (int seed = 0; seed < count; ++seed)
            search(seed);
        return ground.spent / count;
    };
    geometry::World& world = *ground.world;
    const State& state = ground.state;
    const Pool& pool = ground.pool(0);
    return {mean([&](int seed) {
                world.nearest<2>(state, pool, {0, 0}, 1e6, ground.spend, no_item, seed);
            }),
            mean([&](int seed) {
                world.within<2>(state, pool, {0, 0}, distance, ground.spend, seed);
            }),
            mean([&](int seed) {
                world.nearest<3>(state, pool, {0, 0, 0}, 1e6, ground.spend, no_item, seed);
            }),
            mean([&](int seed) {
                world.within<3>(state, pool, {0, 0, 0}, distance, ground.spend, seed);
            })};
}

} // namespace

TEST_CASE("a query spends the same on a fresh index as on one with a history") {
    Dice dice(3);
    Playground warm(dots);
    spawn_ring(warm, dice);
    const auto costs = [](Playground& ground) {
        const auto of_searches = search_costs(ground, 99.9F, 20);
        ground.spent = 0;
        ground.hits(0, 0);
        return std::pair(of_searches, ground.spent);
    };
    for (int round = 0; round < 12; ++round) {
        if (round % 3 == 0)
            warm.next_tick();
        for (const Slot slot : warm.living(0))
            if (dice.below(round % 5 == 4 ? 3 : 40) == 0)
                warm.state.remove(warm.pool(0), slot);
            else if (dice.below(round % 4 == 3 ? 2 : 30) == 0)
                warm.set(0, slot, "x", -warm.get(0, slot, "x"));
        Playground cold(dots);
        std::ranges::copy(warm.state.snapshot(), cold.state.cells());
        CHECK(costs(warm) == costs(cold));
    }
}

TEST_CASE("a search from the middle of a ring pays for every item") {
    Dice dice(4);
    Playground ground(dots);
    spawn_ring(ground, dice);
    for (const std::int64_t cost : search_costs(ground, 99.9F)) {
        CHECK(cost > crowd * 3 / 2);
        CHECK(cost < crowd * 3);
    }
}

TEST_CASE("a search in a field, or from far outside a crowd or a pile, pays for few items") {
    const auto [middle, spread] = GENERATE(table<float, float>({{0, 100}, {500, 1}, {500, 0}}));
    Dice dice(5);
    Playground ground(dots);
    spawn_crowd(ground, [&, from = middle - spread, to = middle + spread] {
        return glm::vec2(dice.between(from, to), dice.between(from, to));
    });
    for (const std::int64_t cost : search_costs(ground, 2))
        CHECK(cost < 350);
}

TEST_CASE("a search from near a large cloud does not pay for its whole face") {
    constexpr int cloud = 150'000;
    Dice dice(7);
    Playground ground({.pools = {"x y z radius"}, .capacity = cloud});
    for (int count = 0; count < cloud; ++count) {
        ground.spawn(
            0, {{"x", dice.between(5, 6)}, {"y", dice.between(-1, 1)}, {"z", dice.between(-1, 1)}});
    }
    CHECK(search_costs(ground, 2, 100'000)[2] < 1000);
}

TEST_CASE("a search for collisions pays for the holes that it passes over") {
    Dice dice(6);
    Playground ground(dots);
    spawn_ring(ground, dice);
    ground.hits(0, 0);
    for (Slot slot = first_slot + 1; slot < first_slot + crowd; ++slot)
        ground.state.remove(ground.pool(0), slot);
    ground.spent = 0;
    CHECK(ground.hits(0, 0).empty());
    CHECK(ground.spent > 500 + crowd / 8);
}

} // namespace afterglow::test
