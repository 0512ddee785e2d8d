#include "end_to_end/live_game.hpp"

using namespace afterglow::test;
namespace fs = std::filesystem;

TEST_CASE("a shipped game plays after a move, on its own libraries, with live coding off") {
    const ScratchFolder scratch;
    scratch.write("source/game.glow", R"(
        mesh rock = "art/rock.stl";
        sound beep = synth {};
        var presses;
        if (pressed(FIRE)) { presses += 1; play(beep); print("fire", presses); })");
    scratch.write("source/scene.glsl", shader_of("0, 0, 1"));
    scratch.write("source/art/rock.stl",
                  "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                  "vertex 0 1 0\nendloop\nendfacet\nendsolid\n");
    scratch.write("source/notes.txt", "not for players");
    const Outcome shipped =
        run_afterglow({"ship", scratch / "source", "-o", scratch / "Mon jeu é/"});
    REQUIRE(shipped.errors.empty());
    CHECK_THAT(shipped.output, ContainsSubstring(" MB"));
    const fs::path folder = scratch / "moved";
    fs::rename(scratch / "Mon jeu é", folder);
    fs::remove_all(scratch / "source");
    CHECK_FALSE(fs::exists(folder / "afterglow-files/game/notes.txt"));
    CHECK_THAT(contents_of(folder / "afterglow-files/licenses/afterglow.txt"),
               ContainsSubstring("JetBrains"));
    CHECK(fs::exists(folder / "afterglow-files/licenses/libglfw3.txt"));

    for (const char* renderer : {"gl", "vk"}) {
        const Display display;
        Process game({folder / "Mon jeu é", "--renderer", renderer, "--size", "64x36"},
                     display.launch());
        REQUIRE(eventually(
            [&] { return display.screen().at(32, 18) == 0x0000ff || !game.is_running(); }));
        display.xdotool({"mousemove", "9", "9", "key", "F2", "space"});
        CHECK(eventually([&] { return game.output() == "fire 1\n"; }));

        const std::string mapped = contents_of("/proc/" + std::to_string(game.id()) + "/maps");
        for (const auto& library : fs::directory_iterator(folder / "afterglow-files/lib")) {
            const std::string name = "/" + library.path().filename().string();
            for (std::size_t at = mapped.find(name);
                 library.is_regular_file() && at != std::string::npos;
                 at = mapped.find(name, at + 1))
                CHECK_THAT(mapped.substr(mapped.rfind('\n', at), at - mapped.rfind('\n', at)),
                           ContainsSubstring(folder));
        }
        CHECK_THAT(mapped, ContainsSubstring("afterglow-files/lib/libglfw"));
    }
}

TEST_CASE("shipping replaces only what it made") {
    const ScratchFolder scratch;
    const std::string game = scratch.write("source/game.glow", "import \"old.glow\";");
    scratch.write("source/old.glow", "print(1);");
    scratch.write("mine/diary.txt", "dear");
    CHECK_THAT(run_afterglow({"ship", game, "-o", scratch / "mine"}).errors,
               ContainsSubstring("did not make"));
    CHECK(std::distance(fs::directory_iterator(scratch / "mine"), {}) == 1);

    REQUIRE(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 0);
    scratch.write("out/readme.txt", "hello");
    scratch.write("source/game.glow", "print(");
    CHECK(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 1);
    const Words play = {scratch / "out/out", "--headless", "--ticks", "1"};
    CHECK(Process(play).wait().output == "1\n");

    scratch.write("source/game.glow", "print(2);");
    REQUIRE(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 0);
    CHECK(Process(play).wait().output == "2\n");
    CHECK(contents_of(scratch / "out/readme.txt") == "hello");
    CHECK_FALSE(fs::exists(scratch / "out/afterglow-files/game/old.glow"));
}
