#include "playthrough.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <span>

namespace afterglow::test {
namespace {

constexpr int blight_second = 60;

/// Leaves the title for a planet, counted from 0.
void start_blight(Playthrough& game, int planet = 0) {
    game.value("planets_saved") = static_cast<float>(planet);
    game.tap({action_start});
    game.run(1);
    REQUIRE(game.scene() == "flight");
}

float of_ship(const Playthrough& game, std::string_view field) {
    return game.field("ships", field).at(0);
}

/// Holds the ship at a rate of climb with taps of thrust, until it lands or time is up.
void fly_at_climb(Playthrough& game, float climb, int ticks) {
    for (; ticks > 0 && game.value("landed") == 0; --ticks)
        if (of_ship(game, "vy") < climb)
            game.run(1, {action_alt});
        else
            game.run(1);
}

} // namespace

TEST_CASE("blight: the recording clears the first wave, with every state hash as recorded") {
    const Outcome outcome = replay_game("blight", {GENERATE(from_range(every_vm))});
    CHECK(outcome.status == 0);
    CHECK(outcome.errors.empty());
    CHECK(outcome.output == "VERDANCE: wave 1 cleared\n");
}

TEST_CASE("blight: a longer flight destroys the mothership, and goes on to the next planet") {
    const Outcome outcome =
        run_afterglow({"run", source_folder() / "games/blight", "--headless", "--replay",
                       source_folder() / "tests/games/recordings/blight_planet.txt"});
    CHECK(outcome.errors.empty());
    CHECK(outcome.output.ends_with("VERDANCE: wave 3 cleared\nSAFFRON: wave 1 cleared\n"));
}

TEST_CASE("blight: both renderers draw the same flight") {
    CHECK(renderer_difference("blight", 40) < 1.0);
}

TEST_CASE("blight: the lesson follows a lift-off, and only a gentle landing on the pad refuels") {
    Playthrough game("blight");
    game.run(1);
    CHECK(game.field("scenery", "x").size() >= 100'000);

    game.run(30, {action_alt});
    fly_at_climb(game, 0, 3 * blight_second);
    CHECK(game.value("steps_done") == 1);
    game.value("fuel") = 0.5F;
    fly_at_climb(game, -2, 10 * blight_second);
    CHECK(game.value("fuel") < 0.51F);
    CHECK(game.value("hull") == 1);
    game.run(2 * blight_second);
    CHECK(game.value("fuel") == 1);

    game.run(2 * blight_second, {action_alt});
    for (int tick = 0; tick < 10 * blight_second && game.value("hull") == 1; ++tick)
        game.run(1);
    CHECK(game.value("hull") < 0.7F);
    CHECK(game.value("landed") == 0);
}

TEST_CASE("blight: leaning turns thrust into speed, which the ship keeps") {
    Playthrough game("blight");
    game.run(30, {action_alt});
    game.run(30, {action_alt, action_left});
    const float speed = of_ship(game, "vx");
    CHECK(speed < -2);
    game.run(blight_second);
    CHECK(of_ship(game, "vx") < speed * 0.7F);
    CHECK(std::abs(of_ship(game, "pitch")) < 0.05F);
}

TEST_CASE("blight: left alone, bombers crater the land and the blight takes the planet") {
    Playthrough game("blight");
    start_blight(game, 2);
    constexpr std::size_t tiles = std::size_t{512} * 512;
    const auto land = [&] { return std::span(&game.value("heights"), tiles); };
    const std::vector<float> before(land().begin(), land().end());
    game.value("spare_ships") = 1000;
    for (int second = 0; second < 200 && game.value("ended") == 0; ++second)
        game.run(blight_second);
    CHECK(game.shows("THE BLIGHT HAS TAKEN THE PLANET"));
    CHECK_FALSE(std::ranges::equal(land(), before));

    game.run(2 * blight_second);
    game.tap({action_start});
    CHECK(game.scene() == "title");
    CHECK(game.value("planets_saved") == 0);
}

TEST_CASE("blight: wild flying on a late planet loses ships, with no fault and no full pool") {
    Playthrough game("blight");
    start_blight(game, 7);
    game.value("spare_ships") = 2;
    std::mt19937 random(1);
    for (int move = 0; move < 600 && game.value("ended") == 0; ++move) {
        const auto way = static_cast<Button>(action_left + random() % 4);
        game.run(15, {way, random() % 3 == 0 ? Button{action_alt} : Button{'C'}, action_fire});
    }
    CHECK(game.shows("YOUR LAST SHIP IS DOWN"));
    CHECK(game.value("best") == game.value("score"));
}

} // namespace afterglow::test
