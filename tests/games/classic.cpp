#include "playthrough.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::test {

TEST_CASE("classic: the ship moves within the picture, and its gun needs time to cool") {
    Playthrough game("classic");
    game.run(15, {action_fire});
    CHECK(game.field("shots", "x").size() == 2);
    game.run(10, {action_left, action_up});
    CHECK(std::hypot(game.value("x") + 1, game.value("y")) == Approx(0.2).margin(0.001));
    game.run(60, {action_left, action_up});
    CHECK(game.value("x") == -1.7F);
    CHECK(game.value("y") == 0.9F);
}

TEST_CASE("classic: an enemy joins every seven seconds, of the next kind") {
    Playthrough game("classic");
    game.run(2);
    game.value("lives") = 1000;
    game.run(7 * 60 - 4);
    CHECK(game.field("foes", "kind") == std::vector<float>{1, 2, 3});
    game.run(4);
    CHECK(game.field("foes", "kind") == std::vector<float>{1, 2, 3, 0});
    game.run(7 * 60);
    CHECK(game.field("foes", "kind").size() == 5);
}

TEST_CASE("classic: a hit scores, and throws the enemy off screen, from where it comes back") {
    Playthrough game("classic");
    for (int tick = 0; tick < 600 && game.value("score") == 0; ++tick)
        game.run(1, {action_fire});
    REQUIRE(game.value("score") == 10);
    const std::vector<float> thrown = game.field("foes", "thrown");
    const auto hit = std::ranges::max_element(thrown) - thrown.begin();
    game.run(30);
    CHECK(game.field("foes", "x")[hit] > 1.9F);
    game.run(120);
    CHECK(game.field("foes", "x")[hit] < 1.7F);
}

TEST_CASE("classic: three crashes end the game, which shows the score and starts again") {
    Playthrough game("classic");
    game.run(1);
    game.value("score") = 1230;
    for (int tick = 0; tick < 3600 && game.value("lives") > 0; ++tick)
        game.run(1);
    game.run(60);
    CHECK(game.shows("GAME OVER\n1230"));
    game.run(150);
    CHECK(game.value("lives") == 3);
    CHECK(game.value("score") == 0);
}

TEST_CASE("classic: the recording replays, with every state hash as recorded") {
    const Outcome outcome = replay_game("classic", {GENERATE(from_range(every_vm))});
    CHECK(outcome.status == 0);
    CHECK(outcome.errors.empty());
}

TEST_CASE("classic: both renderers draw the same picture") {
    CHECK(renderer_difference("classic", 300) < 1.0);
}

} // namespace afterglow::test
