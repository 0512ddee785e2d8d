#include "afterglow/core/carry_over.hpp"
#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/history.hpp"
#include "afterglow/core/random.hpp"
#include "core/layouts.hpp"
#include "support/property.hpp"

#include <algorithm>
#include <bit>
#include <random>

using namespace afterglow;
using namespace afterglow::test;

TEST_CASE("a pool agrees with a list, and a remembered item never names another") {
    check_property([](std::uint32_t seed) {
        std::mt19937 random(seed);
        const std::uint32_t capacity = 1 + random() % 80;
        State state(placed({.arrays = {{.name = "held", .rank = 1, .width = 8, .refers_to = 0}},
                            .pools = {{"items", capacity, Lifetime::scene, {{"serial"}}}}}),
                    0);
        const Pool& pool = state.layout().pools[0];
        std::vector<float> model;
        std::array<float, 8> held{};
        float serial = 0;
        for (int tick = 0; tick < 100; ++tick) {
            state.begin_tick();
            std::size_t room = capacity - model.size();
            for (auto left = random() % 12; left > 0; --left) {
                const Slot any = first_slot + random() % (state.header(pool).end - first_slot + 1);
                const auto choice = random() % 200;
                if (choice == 0) {
                    state.clear(pool);
                    model.clear();
                    room = capacity;
                } else if (choice < 100) {
                    const Slot slot = state.spawn(pool);
                    RC_ASSERT((slot == nowhere_item) == (room == 0));
                    field(state, pool, "serial", slot) = ++serial;
                    if (room > 0) {
                        model.push_back(serial);
                        --room;
                    }
                    held[choice % 8] = serial;
                    cell(state, "held", choice % 8) = static_cast<float>(slot);
                } else {
                    if (state.alive(pool, any))
                        std::erase(model, field(state, pool, "serial", any));
                    state.remove(pool, any);
                }
                RC_ASSERT(state.header(pool).end + 8 <= pool.slots);
            }
            state.end_tick();
            RC_ASSERT(living(state, pool, "serial") == model);
            RC_ASSERT(state.header(pool).count == model.size());
            for (std::size_t index = 0; index < held.size(); ++index) {
                const auto slot = static_cast<Slot>(cell(state, "held", index));
                const bool usable = state.statuses(pool)[slot] >= state.header(pool).epoch;
                RC_ASSERT(usable == (std::ranges::count(model, held[index]) == 1));
                RC_ASSERT(!usable || field(state, pool, "serial", slot) == held[index]);
            }
        }
    });
}

TEST_CASE("a layout is accepted up to its limits and refused past them") {
    const auto with_array = [](std::uint32_t width, std::uint32_t height) {
        return placed({.arrays = {{.name = "big", .rank = 2, .width = width, .height = height}}});
    };
    CHECK(with_array(max_state_cells - first_variable_cell, 1)->cell_count >= max_state_cells);
    CHECK_THROWS_WITH(with_array(max_state_cells, 1), ContainsSubstring("`big`"));
    CHECK_THROWS_AS(with_array(65536, 65536), Error);
    CHECK_NOTHROW(placed({.pools = {{"many", max_pool_capacity}}}));
    CHECK_THROWS_AS(placed({.pools = {{"many", max_pool_capacity + 1}}}), Error);
}

TEST_CASE("the random numbers and the state hash never change") {
    std::uint64_t generator = 0;
    // The top 24 bits of SplitMix64's first output, 0xe220a8397b1dcdaf.
    CHECK(next_random(generator) == 0xe220a8p-24F);

    State state(placed({.arrays = {{"a"}}}), 1);
    const std::uint64_t plain = state_hash(state);
    cell(state, "a") = std::bit_cast<float>(0x7fc00001U);
    const std::uint64_t with_nan = state_hash(state);
    cell(state, "a") = std::bit_cast<float>(0xffc12345U);
    CHECK(state_hash(state) == with_nan);
    CHECK(with_nan != plain);
    CHECK(state_hash(State(placed({.arrays = {{.name = "new.cell", .hidden = true}, {"a"}}}), 1)) ==
          plain);
}

TEST_CASE("state carries over by name") {
    State old(placed({.arrays = {{"kept"},
                                 {.name = "edited", .initial = {1}},
                                 {.name = "grid", .rank = 2, .width = 3, .height = 2},
                                 {.name = "target", .refers_to = 0},
                                 {"dropped"}},
                      .pools = {{"rocks", 64, Lifetime::scene, {{"x"}, {"hp", 3}}}},
                      .scenes = {"title", "play"}}),
              7);
    const Pool& rocks = old.layout().pools[0];
    old.request_scene(1);
    old.begin_tick();
    cell(old, "kept") = cell(old, "edited") = cell(old, "grid", 4) = 9;
    for (int index = 0; index < 40; ++index)
        field(old, rocks, "x", old.spawn(rocks)) = static_cast<float>(index);
    old.remove(rocks, first_slot);
    cell(old, "target") = first_slot + 2;
    old.end_tick();

    CHECK(state_hash(carry_over(old, placed(old.layout()))) == state_hash(old));

    const auto edited =
        placed({.arrays = {{.name = "added", .initial = {5}},
                           {.name = "target", .refers_to = 1},
                           {.name = "grid", .rank = 2, .width = 2, .height = 3},
                           {.name = "edited", .initial = {2}},
                           {"kept"}},
                .pools = {{"new", 1}, {"rocks", 3, Lifetime::scene, {{"hp", 4}, {"y", 6}, {"x"}}}},
                .scenes = {"play"}});
    CHECK(drops_names(old.layout(), *edited));
    State state = carry_over(old, edited);
    const Pool& fewer = edited->pools[1];
    CHECK(cell(state, "kept") == 9);
    CHECK(cell(state, "added") == 5);
    CHECK(cell(state, "edited") == 2);
    CHECK(cell(state, "grid", 3) == 9);
    CHECK(living(state, fewer, "x") == std::vector<float>{1, 2, 3});
    CHECK(living(state, fewer, "hp") == std::vector<float>{4, 4, 4});
    CHECK(living(state, fewer, "y") == std::vector<float>{6, 6, 6});
    CHECK(field(state, fewer, "x", static_cast<Slot>(cell(state, "target"))) == 2);
    CHECK(state.header().scene == 0);
    CHECK_FALSE(state.begin_tick());
    CHECK(carry_over(old, placed({.scenes = {"other"}})).begin_tick());
}

TEST_CASE("history holds a minute within its memory, however much of the state changes") {
    const std::uint32_t cells = GENERATE(10U, 40'000U, 100'000U, 200'000U);
    State state(placed({.rate = 10, .arrays = {{.name = "all", .rank = 1, .width = cells}}}), 0);
    const HistoryLimits limits{.bytes = 1'000'000};
    History history(state, limits);
    for (std::uint64_t tick = 1; tick <= 2000; ++tick) {
        state.begin_tick();
        for (std::uint32_t index = 0; index < cells; index += 1000)
            cell(state, "all", index) = static_cast<float>(tick);
        state.end_tick();
        history.record({}, state);
        REQUIRE(history.bytes() <= limits.bytes);
        REQUIRE(history.end_tick() - history.first_tick() >= std::min<std::uint64_t>(tick, 600));
    }
    if (cells <= 40'000)
        CHECK(history.first_tick() > 500);
    const Snapshot& keyframe = history.keyframe_for(1500);
    keyframe.restore(state);
    CHECK(cell(state, "all") == static_cast<float>(keyframe.tick()));
}
