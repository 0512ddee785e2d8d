#include "afterglow/render/image.hpp"
#include "afterglow/render/image_files.hpp"
#include "end_to_end/live_game.hpp"

using namespace afterglow;
using namespace afterglow::test;

TEST_CASE("keys, the mouse, bindings, saves and recordings work in a window") {
    const std::string renderer = GENERATE("gl", "vk");
    LiveGame game;
    game.folder.write("game.glow", R"(
        game { title = "Keys" }
        save var presses;
        start { print("start", presses); }
        view(10, 0, 2);
        if (pressed(FIRE)) { presses += 1; print("fire", presses); }
        if (pressed(UP)) print("up", down(KEY_W));
        if (pressed(MOUSE_LEFT)) print("click", mouse_x, mouse_y);
        if (mouse_wheel) print("wheel", mouse_wheel);
        if (pressed(BACK)) quit();)");
    game.folder.write("scene.glsl", shader_of("0, 0, 1"));
    game.folder.write("data/afterglow/Keys/controls.txt", "FIRE = KEY_J");
    game.start(renderer, {"--record", "run.txt"});
    CHECK(game.await_line("start ") == "0");
    game.await_color(0x0000ff);
    game.press("space");
    game.display.xdotool({"key", "--delay", "100", "j", "j"});
    game.await_line("fire 2");
    game.display.xdotool({"mousemove", "500", "90", "click", "1", "click", "4"});
    CHECK(game.await_line("click ") == "10.5 0.25");
    CHECK(game.await_line("wheel ") == "1");

    // On a French keyboard the key that is W on a US one types Z.
    REQUIRE(Process({"setxkbmap", "fr"}, game.display.launch()).wait().status == 0);
    game.press("25");
    CHECK(game.await_line("up ") == "1");

    game.press("F12");
    game.await_error("screenshot-001.png");
    CHECK(render::load_image(GameFiles(game.folder.path()), "screenshot-001.png")->size ==
          render::Size{640, 360});
    game.press("Escape");
    const Outcome played = game.process().wait();
    CHECK(played.status == 0);

    const Outcome replayed = run_afterglow(
        {"run", game.folder.path(), "--headless", "--replay", game.folder / "run.txt"});
    CHECK(replayed.status == 0);
    CHECK(replayed.output == played.output);
    game.start(renderer, {"--ticks", "1"});
    CHECK(game.await_line("start ") == "2");
}

TEST_CASE("a window can be resized, minimized and made to fill the screen") {
    LiveGame game;
    const Process manager({"openbox"}, game.display.launch());
    REQUIRE(eventually([&] {
        return Process({"xdotool", "get_desktop"}, game.display.launch()).wait().status == 0;
    }));
    game.folder.write("game.glow", "game { title = \"Sizes\" } if (every(0.1)) print(\"tick\");");
    game.folder.write("scene.glsl", shader_of("0, 1, 0"));
    game.start(GENERATE("gl", "vk"), {"--size", "160x90"});
    const auto await_green = [&](std::ptrdiff_t pixels) {
        game.await_screen(std::to_string(pixels) + " green pixels", [=](const Screen& screen) {
            return std::ranges::count(screen.pixels, 0x00ff00U) == pixels;
        });
    };
    await_green(160 * 90);
    const std::string window =
        std::to_string(std::stoul(game.display.xdotool({"search", "--name", "Sizes"})));
    game.display.xdotool({"windowmove", window, "0", "0", "windowsize", window, "320", "300"});
    await_green(320 * 180);
    game.display.xdotool({"windowminimize", window});
    await_green(0);
    const std::size_t printed = game.process().output().size();
    CHECK(eventually([&] { return game.process().output().size() > printed; }));
    game.display.xdotool({"windowactivate", "--sync", window});
    await_green(320 * 180);
    game.press("F11");
    await_green(640 * 360);
    game.press("F11");
    await_green(320 * 180);
    CHECK(game.stop().status == 0);
}

TEST_CASE("with one API missing, the other is picked and a line says so") {
    const ScratchFolder folder;
    const Display display;
    Launch launch = display.launch();
    const Words run = {"run",     folder.write("game.glow", ""), "--ticks", "2", "--size", "64x36",
                       "--stats", folder / "stats.json"};
    const bool without_vulkan = GENERATE(true, false);
    if (without_vulkan) {
        launch.environment["VK_ICD_FILENAMES"] = launch.environment["VK_DRIVER_FILES"] =
            folder / "none.json";
    } else {
        launch.environment["MESA_GL_VERSION_OVERRIDE"] = "2.1";
    }
    const Outcome outcome = run_afterglow(run, launch);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.errors, ContainsSubstring("vk") && ContainsSubstring("gl"));
    CHECK_THAT(contents_of(folder / "stats.json"),
               ContainsSubstring(without_vulkan ? "\"gl\"" : "\"vk\""));
}
