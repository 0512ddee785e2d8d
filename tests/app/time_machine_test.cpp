#include "afterglow/app/live/time_machine.hpp"
#include "script_games.hpp"
#include "support/property.hpp"

#include <random>

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;
using afterglow::test::game_of;

namespace {

float variable(const Simulation& simulation, std::string_view name) {
    return simulation.state().values(*simulation.state().layout().find_array(name))[0];
}

void play(Simulation& simulation, TimeMachine& time_machine, int ticks, bool fire = false) {
    for (; ticks > 0; --ticks) {
        Input input{.held_before = simulation.services().input.held};
        input.held[action_fire] = fire;
        REQUIRE_FALSE(simulation.tick(time_machine.loop_input().value_or(input)).fault);
        time_machine.record();
    }
}

const char* const busy_script = R"(
    keep var deaths;
    var x, score, gap = 0.1;
    keep array diary[16];
    var hunted: rocks;
    pool rocks[200] { x, y = 1, radius = 0.1 }
    pool shots[50] { x, y = -1, radius = 0.02 }
    sound zap = synth { freq = 880 };
    scene title { if (pressed(FIRE)) goto play; }
    scene play {
        x += (down(RIGHT) - down(LEFT)) * dt;
        if (pressed(FIRE)) { let s = spawn(shots); s.x = x; score += play(zap); }
        if (every(0.05)) { let r = spawn(rocks); r.x = random(-0.4, 0.4); }
        if (!alive(hunted)) hunted = nearest(rocks, x, 0);
        for (r in rocks) { r.y -= dt; if (r.y < -1) remove(r); }
        for (s in shots) { s.y += 9 * dt; if (s.y > 1) remove(s); }
        for (s, r in collisions(shots, rocks)) { remove(s); remove(r); score += 1; }
        for (let i = 0; i < 30; i++) score += len("{x} {i} {tick}") > 99;
        if (every(gap)) { diary[tick % 16] = "{score} at {x}"; gap = random(0.05, 0.2); }
        sequence { wait 3; deaths += 1; goto title; }
    })";

} // namespace

TEST_CASE("rewinding and replaying reaches the state of the straight run") {
    const auto game = game_of(busy_script);
    const vm::Backend backend = GENERATE(vm::Backend::interpreter, vm::Backend::native);
    test::check_property(
        [&](std::uint32_t seed) {
            std::mt19937 random(seed);
            Simulation rewound(game, {backend}, seed, {});
            TimeMachine time_machine(rewound, {.keyframes = 4 + seed % 20});
            std::vector<Input> inputs;
            std::vector<std::uint64_t> hashes = {state_hash(rewound.state())};
            for (int step = 0; step < 500; ++step) {
                if (random() % 60 == 0) {
                    const std::uint64_t back =
                        std::min<std::uint64_t>(random() % 50, inputs.size());
                    RC_ASSERT(!time_machine.seek(inputs.size() - back, random() % 40));
                    if (time_machine.is_in_past())
                        RC_ASSERT(!time_machine.step());
                    RC_ASSERT(state_hash(rewound.state()) == hashes[rewound.now()]);
                    inputs.resize(rewound.now());
                    hashes.resize(rewound.now() + 1);
                }
                Input input{rewound.services().input.held, rewound.services().input.held};
                input.held.flip(action_left + random() % 8);
                RC_ASSERT(!rewound.tick(input).fault);
                time_machine.record();
                inputs.push_back(input);
                hashes.push_back(state_hash(rewound.state()));
            }
            Simulation straight(game, {backend}, seed, {});
            for (std::size_t tick = 0; tick < inputs.size(); ++tick) {
                RC_ASSERT(inputs[tick].held_before == straight.services().input.held);
                straight.tick(inputs[tick]);
            }
            RC_ASSERT(state_hash(straight.state()) == hashes.back());
            RC_ASSERT(std::ranges::equal(std::as_bytes(straight.state().strings().made()),
                                         std::as_bytes(rewound.state().strings().made())));
        },
        15);
}

TEST_CASE("a loop runs its recorded input from its first state with each new version") {
    const auto first = game_of("var height, old; old += 1; if (down(FIRE)) height += 1;");
    Simulation simulation(first, {}, 0, {});
    TimeMachine time_machine(simulation, {.keyframes = 3});
    play(simulation, time_machine, 7, true);
    time_machine.mark();
    play(simulation, time_machine, 10, true);
    play(simulation, time_machine, 200);
    time_machine.begin_loop();
    CHECK(time_machine.loop_ticks() == 210);

    simulation.replace_game(game_of("var height; if (down(FIRE)) height += 100;"), {});
    time_machine.begin_lap();
    play(simulation, time_machine, 210);
    CHECK(variable(simulation, "height") == 1007);
    CHECK_FALSE(time_machine.loop_input());

    simulation.replace_game(first, {});
    time_machine.begin_lap();
    CHECK(variable(simulation, "old") == 7);
}

TEST_CASE("an edit stays in the past, and a seek stops where new code faults") {
    Simulation simulation(game_of("var n; n += 1;"), {}, 0, {});
    TimeMachine time_machine(simulation);
    play(simulation, time_machine, 10);
    simulation.state().values(*simulation.state().layout().find_array("n"))[0] = 100;
    time_machine.amend();
    play(simulation, time_machine, 10);
    CHECK_FALSE(time_machine.seek(15, 15));
    CHECK(variable(simulation, "n") == 105);

    simulation.replace_game(game_of("var n; n += 1; assert(n != 4);"), {});
    time_machine.amend();
    CHECK_FALSE(time_machine.seek(15, 15));
    CHECK(variable(simulation, "n") == 105);
    CHECK(time_machine.seek(8));
    CHECK(simulation.now() == 3);
    CHECK(variable(simulation, "n") == 3);
}

TEST_CASE("a saved name that a reload brings back has its saved value") {
    Simulation simulation(game_of("save var kept;"), {}, 0, {{"kept", {1, 1, {1}}}});
    simulation.replace_game(game_of("save var kept, best;"),
                            {{"kept", {1, 1, {2}}}, {"best", {1, 1, {50}}}});
    CHECK(variable(simulation, "kept") == 1);
    CHECK(variable(simulation, "best") == 50);
}
