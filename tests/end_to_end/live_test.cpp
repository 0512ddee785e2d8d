#include "afterglow/render/image.hpp"
#include "end_to_end/live_game.hpp"

#include <algorithm>
#include <fstream>

using namespace afterglow;
using namespace afterglow::test;

namespace {

/// Errors stand at the top left, on dark red.
bool shows_error(const Screen& screen) {
    const std::uint32_t pixel = screen.at(9, 17);
    return pixel >> 16 > 0x30 && pixel >> 16 < 0x60;
}

std::string one_pixel(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
    return render::encode_png({1, 1}, std::array<std::uint8_t, 4>{red, green, blue, 255});
}

} // namespace

TEST_CASE("every kind of file reloads, state is kept, and errors do not end the run") {
    LiveGame game;
    const std::string head = "import \"lib/part.glow\"; image art = \"art.png\";\n";
    const std::string body =
        "var presses; if (pressed(FIRE)) { presses += 1; print(\"fire\", presses); }\n";
    game.folder.write("game.glow", "var broken = ;");
    game.folder.write("lib/part.glow", "inline BLUE = 1;");
    game.folder.write("art.png", one_pixel(0, 255, 0));
    game.folder.write("tint.glsl", "const float green = 0.;");
    game.folder.write("scene.glsl", "#include \"tint.glsl\"\n" + shader_of("0, green, game.BLUE"));
    game.start(GENERATE("gl", "vk"));
    game.await_screen("the first error", shows_error);
    game.save("game.glow", head + body);
    game.await_color(0x0000ff);
    game.press("space");
    game.await_line("fire 1");

    game.save("tint.glsl", "const float green = 1.;");
    game.await_color(0x00ffff);
    game.folder.write("lib/part.glow", "inline BLUE = 0.5;");
    game.folder.write("lib/part.glow", "inline BLUE = 0.0;");
    game.await_color(0x00ff00);
    game.save("scene.glsl", shader_of("nothing"));
    game.await_error("scene.glsl:2:");
    game.await_screen("the shader's error", shows_error);
    game.await_color(0x00ff00);
    game.save("scene.glsl", shader_of("texture(art, p).rgb + vec3(0, 0, game.BLUE)"));
    game.await_color(0x00ff00, 9, 17);
    game.save("art.png", one_pixel(0, 255, 255));
    game.await_color(0x00ffff);

    game.save("game.glow", head + body + "pressses = 0;");
    game.await_error("game.glow:3:1");
    game.await_screen("the script's error", shows_error);
    game.press("space");
    game.await_line("fire 2");

    // Written in two steps, of which the first compiles but lacks the variable.
    game.folder.write("game.glow", head + "var told; if (!told) print(\"half\"); told = 1;\n");
    game.await_line("half");
    std::ofstream(game.folder / "game.glow", std::ios::app)
        << body << "if (every(0.1)) print(\"whole\", presses);";
    CHECK(game.await_line("whole ") == "2");

    game.save("game.glow",
              head + body +
                  "array a[2]; presses += 100; print(\"failing\", tick); a[presses] = 1;");
    const std::string failing_tick = game.await_line("failing ");
    game.await_error("102");
    game.await_screen("the fault", shows_error);
    game.save("game.glow", head + body + "print(\"mended\", tick, presses); quit();");
    CHECK(game.await_line("mended ") == failing_tick + " 2");
    CHECK(game.process().wait().status == 0);
}

TEST_CASE("time can be paused, stepped, scrubbed, slowed, restarted and looped") {
    LiveGame game;
    const auto script = [](const std::string& step) {
        return "var n, height; n += 1; start { print(\"start\"); }\n"
               "if (pressed(FIRE)) { height += " +
               step +
               "; print(\"jump\", height); }\n"
               "if (pressed(ALT)) print(\"at\", n);";
    };
    game.folder.write("game.glow", script("1"));
    // Red and green count the ticks. Blue is a trail: the red of the picture before.
    game.folder.write(
        "scene.glsl",
        shader_of("vec2(mod(game.n, 256.), floor(game.n / 256.)) / 255., previous(p).r"));
    game.start(GENERATE("gl", "vk"));
    const auto shown = [](const Screen& screen) {
        return (screen.at(320, 180) >> 16) + (screen.at(320, 180) & 0xff00);
    };
    const auto await_tick = [&](std::uint32_t n) {
        game.await_color((n % 256) << 16 | (n & 0xff00) | (n - 1) % 256);
    };
    const auto has_status = [](const Screen& screen) {
        return screen.at(320, 351) != screen.at(320, 180);
    };
    game.await_screen("two seconds of play",
                      [&](const Screen& screen) { return shown(screen) > 100; });

    game.press("F2");
    game.await_screen("the pause", has_status);
    const std::uint32_t paused = shown(game.display.screen());
    game.press("F4");
    await_tick(paused + 1);
    game.press("F3");
    game.press("F3");
    await_tick(paused - 1);
    game.press("shift+F3");
    await_tick(paused - 61);
    game.press("F4");
    await_tick(paused - 60);
    game.display.xdotool({"keydown", "x", "key", "F2"});
    CHECK(game.await_line("at ") == std::to_string(paused - 59));
    game.display.xdotool({"keyup", "x"});

    game.await_screen("play", std::not_fn(has_status));
    game.press("F6");
    game.await_screen("slow motion", has_status);
    game.display.xdotool({"key", "F6", "F6", "F6", "F5"});
    game.await_line("start");
    game.press("space");
    game.await_line("jump 1");
    game.press("F7");
    game.await_screen("the mark", has_status);
    game.press("space");
    game.await_line("jump 2");
    game.press("F7");
    game.await_line("jump 2");
    game.save("game.glow", script("10"));
    game.await_line("jump 11");
    game.await_line("jump 11");
    CHECK(game.stop().status == 0);
}

TEST_CASE("neither a rewind nor an edit takes progress off the disk, and the run still replays") {
    LiveGame game;
    const auto script = [](const std::string& id, const std::string& initial) {
        return "game { title = \"Same\", id = \"" + id + "\" } save var best = " + initial + R"(;
            start { print("start", best); }
            if (pressed(FIRE)) { best = 9000; print("won"); }
            if (pressed(ALT)) { best = max(best, 5); print("best", best); }
            if (every(0.1)) print("running", )" +
               initial + ");";
    };
    const auto saved = [&](const std::string& id) {
        return contents_of(game.folder / ("data/afterglow/" + id + "/save.txt"));
    };
    game.folder.write("game.glow", script("first", "0"));
    game.start("gl", {"--record", "run.txt"});
    game.await_line("running");
    game.press("space");
    game.await_line("won");
    game.display.xdotool({"key", "--repeat", "20", "shift+F3"});
    game.press("F2");
    game.await_line("start 9000");
    game.press("x");
    CHECK(game.await_line("best ") == "9000");
    REQUIRE(game.stop().status == 0);
    CHECK_THAT(saved("first"), ContainsSubstring("best 1 1 9000"));
    const Outcome replayed = run_afterglow(
        {"run", game.folder.path(), "--headless", "--replay", game.folder / "run.txt"});
    CHECK(replayed.errors.empty());
    CHECK_THAT(replayed.output, ContainsSubstring("best 9000"));

    game.start("gl");
    game.await_line("running 0");
    game.save("game.glow", script("first", "1"));
    game.await_line("running 1");
    game.save("game.glow", script("second", "2"));
    game.await_line("running 2");
    REQUIRE(game.stop().status == 0);
    CHECK_THAT(saved("first"), ContainsSubstring("best 1 1 9000"));
    CHECK_THAT(saved("second"), ContainsSubstring("best 1 1 9000"));
}

TEST_CASE("the inspector edits state, tunes constants, seeks, and shows collisions") {
    LiveGame game;
    game.folder.write("game.glow", R"(
        inline BLUE = 0.25;
        var green;
        pool balls[2] { x = 1, y, radius = 0.5 }
        pool bats[1] { x = 1, y, radius = 0.1 }
        start { spawn(balls); spawn(bats); }
        if (pressed(FIRE)) { for (a, b in collisions(balls, bats)) print("hit"); })");
    game.folder.write("scene.glsl", shader_of("1, game.green, step(.5, game.BLUE)"));
    game.start(GENERATE("gl", "vk"), {"--log-collisions", "bats,balls"});
    game.await_color(0xff0000);
    game.press("space");
    game.await_error("balls[");
    game.display.xdotool({"key", "F2", "F1"});
    game.await_screen(
        "the inspector", [](const Screen& screen) { return screen.at(300, 20) != 0xff0000; });
    game.await_screen("the ball's outline", [](const Screen& screen) {
        return (screen.at(589, 175) | screen.at(590, 175)) != 0xff0000;
    });

    // Dear ImGui acts on a click only over what it has already seen the pointer on.
    const auto use = [&](const Words& gesture, const std::function<bool(std::uint32_t)>& worked) {
        REQUIRE(eventually([&] {
            game.display.xdotool(gesture);
            return worked(game.display.screen().at(630, 10));
        }));
    };
    use(
        {"mousemove", "200", "228", "sleep", "0.1", "mousedown", "1", "sleep", "0.1", "mousemove",
         "520", "228", "sleep", "0.1", "mouseup", "1"},
        [](std::uint32_t color) { return color == 0xffff00; });
    use(
        {"mousemove", "105", "205", "sleep", "0.1", "click", "1", "sleep", "0.1", "mousemove",
         "215", "228", "sleep", "0.1", "click", "1", "sleep", "0.1"},
        [](std::uint32_t color) { return color == 0xffffff; });
    use({"mousemove", "100", "50", "sleep", "0.1", "click", "1", "sleep", "0.1"},
        [](std::uint32_t color) { return color == 0xff00ff; });
}

TEST_CASE("a saved mesh or sound is taken up") {
    LiveGame game;
    const auto triangle = [](const std::string& left, const std::string& right) {
        return "v " + left + " -1 0\nv " + right + " -1 0\nv " + left + " 9 0\nf 1 2 3\nf 3 2 1\n";
    };
    game.folder.write("shape.obj", triangle("-9", "-5"));
    const Words beep = {"run",
                        game.folder.write("beep.glow", ""),
                        "--headless",
                        "--ticks",
                        "5",
                        "--wav",
                        game.folder / "beep.wav"};
    REQUIRE(run_afterglow(beep).status == 0);
    game.folder.write("game.glow", "mesh shape = \"shape.obj\"; sound beep = \"beep.wav\";\n"
                                   "pool things[1] { x, y, z, mesh = shape }\n"
                                   "start { spawn(things); } look_at(0, 0, 5, 0, 0, 0);");
    game.folder.write("scene.glsl", shader_of("0, world(p).w < 9., 1"));
    game.start(GENERATE("gl", "vk"));
    game.await_color(0x0000ff);
    game.save("shape.obj", triangle("-1", "9"));
    game.await_color(0x00ffff);
    game.save("beep.wav", "not a sound");
    game.await_error("beep.wav");
    game.await_screen("the sound's error", shows_error);
    REQUIRE(run_afterglow(beep).status == 0);
    game.await_color(0x0000ff, 9, 17);
}
