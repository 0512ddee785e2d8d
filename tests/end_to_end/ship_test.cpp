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
    CHECK_FALSE(fs::exists(folder / "afterglow-files/game"));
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
    const std::string game = scratch.write("source/game.glow", "print(1);");
    run_afterglow({"run", game, "--headless", "--ticks", "1", "--wav", scratch / "source/old.wav"});
    scratch.write("source/game.glow", "sound old = \"old.wav\"; print(1);");
    scratch.write("mine/diary.txt", "dear");
    CHECK_THAT(run_afterglow({"ship", game, "-o", scratch / "mine"}).errors,
               ContainsSubstring("did not make"));
    CHECK(std::distance(fs::directory_iterator(scratch / "mine"), {}) == 1);

    REQUIRE(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 0);
    CHECK(fs::exists(scratch / "out/afterglow-files/game/old.wav"));
    scratch.write("out/readme.txt", "hello");
    scratch.write("source/game.glow", "print(");
    CHECK(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 1);
    const Words play = {scratch / "out/out", "--headless", "--ticks", "1"};
    CHECK(Process(play).wait().output == "1\n");

    scratch.write("source/game.glow", "print(2);");
    REQUIRE(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 0);
    CHECK(Process(play).wait().output == "2\n");
    CHECK(contents_of(scratch / "out/readme.txt") == "hello");
    CHECK_FALSE(fs::exists(scratch / "out/afterglow-files/game/old.wav"));
}

TEST_CASE("assets in subfolders, and a Shadertoy export's passes, play the same when shipped") {
    const ScratchFolder scratch;
    const std::string noise = scratch.write(
        "source/art é/noise.glow", "sound s = synth {}; start { play(s); } text(0, 0, \"X\", 1);");
    REQUIRE(run_afterglow({"run", noise, "--headless", "--ticks", "5", "--size", "16x9", "--wav",
                           scratch / "source/art é/a #1.WAV", "--screenshot",
                           scratch / "source/art.png"})
                .status == 0);
    scratch.write("source/game.glow", R"(
        sound noise = "./art é/a #1.WAV" { loop = 1 };
        image art = "art.png" { smooth = 0, repeat = 1 };
        start { play(noise); })");
    scratch.write("source/scene.glsl", shader_of("texture(art, p / 20.).rgb"));
    scratch.write("source/toy.json", R"json({"renderpass": [
        {"type": "image", "inputs": [{"id": 1, "type": "buffer", "channel": 0},
                                     {"type": "texture", "filepath": "/a/art.jpg", "channel": 1}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = AT(iChannel0) + AT(iChannel1); }"},
        {"type": "common", "code": "#define AT(channel) texture(channel, p / 20.)"},
        {"type": "buffer", "name": "Buffer A", "outputs": [{"id": 1, "channel": 0}],
         "inputs": [{"id": 1, "type": "buffer", "channel": 0}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = AT(iChannel0) + .05; }"}]})json");

    const std::string game = scratch / "source" / GENERATE("game.glow", "toy.json");
    const auto play = [&](Words words) {
        words.insert(words.end(), {"--headless", "--ticks", "8", "--size", "48x27", "--screenshot",
                                   scratch / "last.png", "--wav", scratch / "all.wav"});
        REQUIRE(Process(words).wait().status == 0);
        return contents_of(scratch / "last.png") + contents_of(scratch / "all.wav");
    };
    const std::string unshipped = play({afterglow_program(), "run", game});
    REQUIRE(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 0);
    fs::remove_all(scratch / "source");
    CHECK((play({scratch / "out/out"}) == unshipped));
}

TEST_CASE(
    "each example, shipped, keeps to its recording and draws and sounds as it does unshipped") {
    using Case = std::pair<std::string, std::string>;
    const auto [name, renderer] = GENERATE(Case{"classic", "gl"}, Case{"crates", "vk"},
                                           Case{"blight", "gl"}, Case{"nova", "vk"});
    CAPTURE(name);
    const ScratchFolder scratch;
    const fs::path game = source_folder() / "games" / name;
    const fs::path recording = source_folder() / "tests/games/recordings" / (name + ".txt");
    REQUIRE(run_afterglow({"ship", game, "-o", scratch / "out"}).status == 0);
    const Outcome whole =
        Process({scratch / "out/out", "--headless", "--replay", recording, "--ticks", "1500"})
            .wait();
    CHECK(whole.errors.empty());
    CHECK(whole.status == 0);

    const auto flags = [&, with = renderer](const std::string& stem, Words words) {
        words.insert(words.end(), {"--headless", "--replay", recording, "--ticks", "90", "--size",
                                   "96x54", "--renderer", with, "--screenshot",
                                   scratch / (stem + ".png"), "--wav", scratch / (stem + ".wav")});
        return words;
    };
    REQUIRE(Process(flags("shipped", {scratch / "out/out"})).wait().status == 0);
    REQUIRE(run_afterglow(flags("run", {"run", game})).status == 0);
    CHECK((contents_of(scratch / "shipped.png") == contents_of(scratch / "run.png")));
    CHECK((contents_of(scratch / "shipped.wav") == contents_of(scratch / "run.wav")));
}
