// Waits and timers past 2^24 ticks, where a float can no longer count by ones.
#include "script_games.hpp"

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;
using namespace afterglow::test;

namespace {

/// Takes `ticks` off the game's one running wait, as if they had been played.
void skip_waiting(State& state, std::uint64_t ticks) {
    for (const Array& array : state.layout().arrays) {
        if (array.name.ends_with(".timer") && state.values(array)[0] > 0) {
            REQUIRE(state.values(array)[0] > static_cast<float>(ticks));
            state.values(array)[0] -= static_cast<float>(ticks);
        }
    }
    state.header().tick += ticks;
}

} // namespace

TEST_CASE("a wait of more than 2^24 ticks ends on its tick") {
    // 8 ticks, and then two whole laps.
    const std::string seconds = GENERATE("65536 + 8 / 512", "long");
    EditedRun run(game_of("game { rate = 512 } var long = 65536 + 8 / 512; sequence { wait " +
                          seconds + "; print(1); }"));
    constexpr std::uint64_t nearly_a_lap = (1 << 24) - 10;
    CHECK(run.play(9).empty());
    skip_waiting(run.simulation.state(), nearly_a_lap);
    CHECK(run.play(10).empty());
    skip_waiting(run.simulation.state(), nearly_a_lap);
    CHECK(run.play(9).empty());
    CHECK(run.simulation.now() == 8 + (1 << 25));
    CHECK(run.play() == "1 ");
}

TEST_CASE("an endless wait never ends, and a restart forgets it") {
    EditedRun run(game_of(R"(var tries;
        sequence s { tries++; if (tries == 1) wait 1 / 0; else wait; print(tick); }
        if (tick == 20) restart(s);)"));
    CHECK(run.play(40) == "22 ");
}

TEST_CASE("a timer keeps its gaps across 2^24 ticks, and one gap may be longer than that") {
    EditedRun run(game_of(R"(game { rate = 512 } var brief = 3 / 512, long = 40960;
        if (every(long)) print("long");
        var last, n; n++; if (tick > 16777200 && n < 60 && every(brief)) { print(n - last); last = n; })"));
    StateHeader& header = run.simulation.state().header();
    CHECK(run.play(2) == "long ");
    header.tick = 1 << 23;
    CHECK(run.play().empty());
    header.tick = (1 << 24) - 5;
    CHECK(run.play(13) == "4 3 3 3 3 ");
    header.tick = 40960 * 512 - 1;
    CHECK(run.play().find("long") == std::string::npos);
    CHECK(run.play().starts_with("long"));
}
