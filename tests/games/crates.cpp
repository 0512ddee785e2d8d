#include "playthrough.hpp"

#include <fmt/core.h>

namespace afterglow::test {

TEST_CASE("crates: the recorded solution of every level replays, in the moves that the game asks") {
    Playthrough game("crates");
    std::string expected;
    for (int level = 0; level < 12; ++level)
        expected +=
            fmt::format("level {} solved in {} moves\n", level + 1, game.value("par", level));
    const Outcome outcome =
        replay_game("crates", {"--ticks", "7400", GENERATE(from_range(every_vm))});
    CHECK(outcome.errors.empty());
    CHECK(outcome.output == expected);
}

TEST_CASE("crates: water stops a push, and undo and restart take moves back") {
    Playthrough game("crates");
    game.tap({action_fire});
    REQUIRE(game.scene() == "puzzle");
    const auto where = [&] {
        return std::vector{game.value("column"), game.value("row"),
                           game.field("crates", "column")[0], game.field("crates", "row")[0],
                           game.value("moves")};
    };
    const std::vector<float> start = where();
    game.tap({action_down, action_down, action_down});
    CHECK(where() == std::vector<float>{4, 4, 4, 5, 2});
    CHECK(game.shows("stuck"));

    if (GENERATE(true, false))
        game.tap({action_alt, action_alt, action_alt});
    else
        game.tap({'R'});
    CHECK(where() == start);
    CHECK_FALSE(game.shows("stuck"));
}

TEST_CASE("crates: a solved level is kept, and opens one more on the chart") {
    Playthrough game("crates");
    game.tap({action_fire, action_back, action_right, action_right, action_right});
    CHECK(game.scene() == "sea");
    CHECK(game.value("level") == 2);

    game.tap({action_left, action_left, action_fire});
    game.tap({action_down, action_left, action_down, action_right, action_right, action_back});
    CHECK(game.value("best", 0) == 5);
    game.tap({action_right, action_right, action_right, action_right});
    CHECK(game.value("level") == 3);
}

TEST_CASE("crates: both renderers draw the same picture") {
    CHECK(renderer_difference("crates", 110) < 1.0);
}

} // namespace afterglow::test
