#include "playthrough.hpp"

#include <random>

namespace afterglow::test {
namespace {

constexpr int nova_second = 60;

/// A story that has just come to `stage`, counted from 0.
Playthrough& start_nova(Playthrough& game, int stage = 0) {
    game.run(1, {action_fire});
    game.value("stage") = static_cast<float>(stage);
    game.run(1);
    REQUIRE(game.scene() == "play");
    return game;
}

void skip_to_boss(Playthrough& game) {
    game.value("act") = 1;
    game.value("safe_time") = 1000;
    game.run(7 * nova_second);
    REQUIRE(game.value("boss_fighting") == 1);
}

std::size_t bullets_in(const Playthrough& game) {
    return game.field("bullets", "x").size();
}

} // namespace

TEST_CASE("nova: the recording finishes the first stage, with every state hash as recorded") {
    const Outcome outcome = replay_game("nova", {GENERATE(from_range(every_vm))});
    CHECK(outcome.status == 0);
    CHECK(outcome.errors.empty());
    CHECK(outcome.output == "stage 1 cleared, ships left: 4\n");
}

TEST_CASE("nova: both renderers draw the same fight") {
    CHECK(renderer_difference("nova", 330) < 1.0);
}

TEST_CASE("nova: left alone, the title plays a demo, which any button ends") {
    Playthrough game("nova");
    game.run(20 * nova_second);
    CHECK(game.shows("DEMO"));
    CHECK(game.value("score") > 0);
    game.tap({action_fire});
    CHECK(game.scene() == "title");
}

TEST_CASE("nova: each boss has three phases, and the story goes on when it falls") {
    const int stage = GENERATE(0, 1, 2, 3, 4);
    Playthrough game("nova");
    skip_to_boss(start_nova(game, stage));
    for (int phase = 0; phase < 3; ++phase) {
        CHECK(game.value("phase") == static_cast<float>(phase));
        game.run(nova_second + 10);
        CHECK(bullets_in(game) > 0);
        game.value("phase_time") = 1000;
        game.run(2);
        CHECK(bullets_in(game) == 0);
        game.run(nova_second * 3 / 2);
    }
    game.run(9 * nova_second);
    if (stage < 4)
        CHECK(game.value("stage") == static_cast<float>(stage + 1));
    else
        CHECK(game.scene() == "results");
}

TEST_CASE("nova: the last pattern has thousands of bullets, and a bomb turns them into gold") {
    Playthrough game("nova");
    skip_to_boss(start_nova(game, 4));
    game.value("phase") = 2;
    game.run(6 * nova_second);
    CHECK(bullets_in(game) > 2000);
    game.run(80, {action_alt});
    CHECK(game.value("bombs") == 2);
    CHECK(bullets_in(game) < 100);
    CHECK(game.field("gold", "x").size() > 1000);
}

TEST_CASE("nova: a pause stops the fight, and a control rebound there works at once") {
    Playthrough game("nova");
    start_nova(game).run(4 * nova_second);
    game.tap({action_start});
    const std::vector<float> foes = game.field("foes", "x");
    REQUIRE_FALSE(foes.empty());

    game.tap({action_down, action_fire, action_left});
    CHECK(game.value("music_level") == 6);
    game.tap({action_up, action_up, action_fire, action_fire, 'J'});
    game.tap({action_back, action_back});
    CHECK(game.shows("PAUSED"));
    CHECK(game.field("foes", "x") == foes);

    game.tap({action_back});
    const float x = game.value("ship_x");
    game.run(5, {action_left, key_left});
    CHECK(game.value("ship_x") == x);
    game.run(5, {'J'});
    CHECK(game.value("ship_x") < x);
}

TEST_CASE("nova: a good score takes its place in the top ten, under the initials entered") {
    Playthrough game("nova");
    start_nova(game).value("score") = 900000;
    game.value("lives") = 0;
    game.run(5 * nova_second);
    game.tap({action_up, action_fire, action_down, action_fire, action_fire});
    CHECK(game.scene() == "top_ten");
    CHECK(game.value("best_scores", 1) == 900000);
    CHECK(game.value("best_scores", 2) == 800000);
    CHECK(std::vector{game.value("best_initials", 3), game.value("best_initials", 4),
                      game.value("best_initials", 5)} == std::vector<float>{'B', 'Z', 'A'});
}

TEST_CASE("nova: the endless mode at its hardest neither faults nor fills a pool") {
    Playthrough game("nova");
    game.tap({action_down});
    start_nova(game, 14).value("lives") = 1000;
    REQUIRE(game.value("mode") == 1);
    std::mt19937 random(1);
    for (int move = 0; move < 100; ++move) {
        const auto way = static_cast<Button>(action_left + random() % 4);
        game.run(15, {way, static_cast<Button>(action_fire + random() % 2)});
    }
    CHECK(game.value("lives") < 1000);
    CHECK(game.value("score") > 0);
}

} // namespace afterglow::test
