#include "afterglow/app/live/file_watcher.hpp"
#include "afterglow/core/diagnostics.hpp"
#include "afterglow/player/auto_scale.hpp"
#include "afterglow/player/controls.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"

#include <cmath>

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;

TEST_CASE("an action is held while any of its keys is, and can be bound anew") {
    Controls controls(read_key_bindings("\xef\xbb\xbf"
                                        "fire=KEY_J, key_k\r\n",
                                        "controls.txt", default_key_bindings()));
    Input input;
    const auto after = [&](Button button, bool held) {
        controls.handle(ButtonEvent{button, held}, {});
        return input = controls.next_input(input);
    };
    CHECK_FALSE(after(key_space, true).held[action_fire]);
    CHECK(after('J', true).pressed(action_fire));
    CHECK_FALSE(after('K', true).pressed(action_fire));
    CHECK(after('J', false).held[action_fire]);
    CHECK(after('K', false).released(action_fire));
    CHECK(after('A', true).held[action_left]);
    CHECK_THROWS_WITH(read_key_bindings("FIRE = J", "controls.txt", {}),
                      ContainsSubstring("no button `J`"));
}

TEST_CASE("a gamepad has a dead zone, and lets go when it is unplugged") {
    Controls controls(default_key_bindings());
    Input input;
    const auto with = [&](const std::vector<GamepadReading>& pads) {
        controls.set_gamepads(pads);
        return input = controls.next_input(input);
    };
    CHECK(with({{.stick = {0.1F, -0.1F}}}) == Input{});
    CHECK(with({{.stick = {0.6F, 0}}}).axis(Axis::stick_x) == Approx(0.5));
    CHECK(input.pressed(action_right));
    with({{.stick = {1, 1}}, {.buttons = {true}}});
    CHECK(std::hypot(input.axis(Axis::stick_x), input.axis(Axis::stick_y)) == Approx(1));
    CHECK((input.held[action_fire] && input.held[action_up]));
    CHECK(with({}).held.none());
    CHECK(input.axis(Axis::stick_x) == 0);
    CHECK(with({{.triggers = {0, 1}}}).held[action_fire]);
}

TEST_CASE("the automatic scale settles on what the device can draw") {
    const auto [full_size_seconds, tick_seconds, expected] =
        GENERATE(table<double, double, float>({{0.002, 0.0, 1.0F},
                                               {0.035, 0.0, 0.625F},
                                               {0.1, 0.0, 0.5F},
                                               {2.0, 0.0, 0.25F},
                                               {0.001, 0.03, 1.0F}}));
    AutoScale automatic(true);
    for (int picture = 0; picture < 1000; ++picture) {
        const double draw = full_size_seconds * automatic.scale() * automatic.scale();
        const int ticks =
            std::clamp(static_cast<int>(std::ceil((draw + tick_seconds) * 60)), 1, 15);
        automatic.observe({ticks, ticks * tick_seconds, draw}, 60);
    }
    CHECK(automatic.scale() == expected);
}

TEST_CASE("a save is told once it is whole") {
    const test::ScratchFolder folder;
    const auto files = std::make_shared<GameFiles>(folder.path());
    FileWatcher watcher(files);
    CHECK_FALSE(files->exists("game.glow"));
    watcher.watch_new_files(FileWatcher::Clock::now());
    const auto settled = [&] {
        CHECK_FALSE(watcher.poll());
        return watcher.poll();
    };
    CHECK_FALSE(settled());
    folder.write("game.glow", "var a;");
    CHECK_FALSE(settled().value().only_appended);
    folder.write("game.glow", "var a; var b;");
    CHECK(settled().value().only_appended);
    folder.write("game.glow", "");
    CHECK_FALSE(settled());
    std::filesystem::rename(folder.write("new", "var c;"), folder / "game.glow");
    CHECK_FALSE(settled().value().only_appended);
}
