#include "afterglow/render/image.hpp"
#include "afterglow/render/image_files.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <csignal>

using namespace afterglow;
using namespace afterglow::test;

namespace {

const char* const white_shader = "void mainImage(out vec4 c, in vec2 p) { c = vec4(1); }";

std::string probe(const std::filesystem::path& video, const std::string& entries) {
    return Process({"ffprobe", "-v", "error", "-show_entries", entries, "-of", "csv=p=0", video})
        .wait()
        .output;
}

} // namespace

TEST_CASE("a fault in a cartridge names the cartridge and the tick") {
    const ScratchFolder folder;
    const std::string cartridge = folder / "late.cart";
    run_afterglow({"pack", folder.write("late.glow", "assert(tick < 7);"), "-o", cartridge});
    const Outcome outcome = run_afterglow({"run", cartridge, "--headless"});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, ContainsSubstring("late.cart: error: assertion failed"));
    CHECK_THAT(outcome.errors, ContainsSubstring("in tick 7"));
}

TEST_CASE("a game that only ever changes scene is warned of") {
    const ScratchFolder folder;
    const std::string game = folder.write(
        "loop.glow", "var seen;\nstart { if (!seen) { seen = 1; goto play; } }\nscene play { }");
    const Outcome outcome = run_afterglow({"run", game, "--headless", "--ticks", "300"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.errors, ContainsSubstring("has ended in a `goto`"));
    CHECK(outcome.errors.find("warning") == outcome.errors.rfind("warning"));
}

TEST_CASE("bad usage exits with 2, a failure with 1, and neither writes to standard output") {
    const ScratchFolder folder;
    const std::string good = "good.glow";
    const std::string broken = "broken.glow";
    const std::string faulty = "faulty.glow";
    folder.write(good, "quit();");
    folder.write(broken, "var speed;\nspede = 1;");
    folder.write(faulty, "array a[2];\na[tick] = 1;");
    const auto [arguments, status, message] = GENERATE_REF(table<Words, int, std::string>(
        {{Words{}, 2, "Usage"},
         {Words{"run"}, 2, "GAME"},
         {Words{"run", good, "--size", "12"}, 2, "1280x720"},
         {Words{"run", good, "--ticks", "-1"}, 2, "--ticks"},
         {Words{"run", good, "--scale", "nan"}, 2, "--scale"},
         {Words{"run", good, "--video", "a.avi"}, 2, ".mp4"},
         {Words{"run", "nowhere"}, 1, "no file or folder"},
         {Words{"run", good}, 1, "--headless"},
         {Words{"run", good, "--headless", "--renderer", "metal"}, 1, "metal"},
         {Words{"run", good, "--headless", "--record", "no/such.txt"}, 1, "no folder"},
         {Words{"run", broken, "--headless"}, 1, "broken.glow:2:1: error"},
         {Words{"check", broken}, 1, "did you mean `speed`"},
         {Words{"run", faulty, "--headless"}, 1, "faulty.glow:2:"}}));
    const Outcome outcome = run_afterglow(arguments, {.folder = folder.path()});
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.errors, ContainsSubstring(message));
    CHECK(outcome.output.empty());
}

TEST_CASE("a new game runs, and nothing is overwritten") {
    const ScratchFolder folder;
    const std::string game = folder / "my \"jeu\" {été}";
    REQUIRE(run_afterglow({"new", game}).status == 0);
    CHECK(run_afterglow({"new", game}).status == 1);
    const ScratchFolder elsewhere;
    const auto namesake = elsewhere / std::filesystem::path(game).filename().string();
    REQUIRE(run_afterglow({"new", namesake}).status == 0);
    CHECK_THAT(contents_of(namesake / "game.glow"), ContainsSubstring(", id = \""));
    CHECK(contents_of(namesake / "game.glow") !=
          contents_of(std::filesystem::path(game) / "game.glow"));
    CHECK_THAT(run_afterglow({"check", game, "--bytecode"}).output,
               ContainsSubstring("\nbytecode: "));
    const Outcome outcome = run_afterglow({"run", game, "--headless", "--ticks", "600"});
    CHECK(outcome.status == 0);
    CHECK(outcome.errors.empty());
}

TEST_CASE("check --ir lists the optimized functions, with their names and lines") {
    const ScratchFolder folder;
    folder.write("game.glow", R"(array cells[64];
fn sum(n) { return n < 1 ? 0 : cells[n] + sum(n - 1); }
for (let i = 0; i < 64; i += 1) cells[i] = random() + i % 7;
print(sum(9));)");
    const Outcome outcome = run_afterglow({"check", folder.path(), "--ir"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output,
               ContainsSubstring("function #1 sum(number") && ContainsSubstring("call #1 sum") &&
                   ContainsSubstring("; loop at " + (folder / "game.glow").string() + ":3") &&
                   ContainsSubstring("number8 = ") && ContainsSubstring("store cells"));
    CHECK_THAT(outcome.output, !ContainsSubstring("random") && !ContainsSubstring("modulo"));
}

TEST_CASE("a replay follows its recording, and reports the first tick at which it does not") {
    const ScratchFolder folder;
    const std::string script = "var x; x += down(LEFT) + random(); if (tick == 70) print(x);";
    const std::string game = folder.write("game.glow", script);
    const std::string recording = folder / "run.txt";
    const Outcome first =
        run_afterglow({"run", game, "--headless", "--ticks", "100", "--seed", "5", "--replay",
                       folder.write("typed.txt", "10 +LEFT\n40 -LEFT"), "--record", recording});
    CHECK(std::stof(first.output) > 30);
    const Outcome again =
        run_afterglow({"run", game, "--headless", "--vm", "interp", "--replay", recording});
    CHECK(again.status == 0);
    CHECK(again.output == first.output);

    folder.write("game.glow", script + "if (tick == 77) x = 0;");
    const Outcome edited = run_afterglow({"run", game, "--headless", "--replay", recording});
    CHECK(edited.status == 1);
    CHECK_THAT(edited.errors, ContainsSubstring("at tick 77"));
}

TEST_CASE("an interrupted run still writes its files") {
    const ScratchFolder folder;
    Process run({afterglow_program(), "run",
                 folder.write("game.glow", "if (tick < 9999) print(tick);"), "--headless",
                 "--stats", folder / "stats.json"});
    REQUIRE(eventually([&] { return !run.output().empty(); }));
    run.signal(SIGINT);
    CHECK(run.wait().status == 0);
    CHECK_THAT(contents_of(folder / "stats.json"),
               ContainsSubstring("\"state_hash\"") && ContainsSubstring("\"tick_ms\""));
}

TEST_CASE("a signal that the parent ignored does not stop a run") {
    const ScratchFolder folder;
    // The run cannot get ahead of what is read of its output, which waits for the signals.
    folder.write("game.glow", "print(tick);");
    folder.write("run.sh", R"(
        mkfifo output
        trap '' HUP INT TERM
        "$1" run game.glow --headless --ticks 50000 > output &
        { read first; kill -HUP $!; kill -INT $!; kill -TERM $!; tail -n 1; } < output)");
    CHECK(Process({"sh", "run.sh", afterglow_program()}, {.folder = folder.path()}).wait().output ==
          "49999\n");
}

TEST_CASE("the new game's ship is no faster on a diagonal") {
    const ScratchFolder folder;
    REQUIRE(run_afterglow({"new", folder / "game"}).status == 0);
    folder.write("game/game.glow", contents_of(folder / "game/game.glow") +
                                       "if (tick == 14) print(round(length(x, y + 0.7) * 1000));");
    const std::string keys = folder.write("keys.txt", GENERATE("0 +LEFT", "0 +LEFT +UP"));
    CHECK(run_afterglow({"run", folder / "game", "--headless", "--ticks", "15", "--replay", keys})
              .output == "400\n");
}

TEST_CASE("a picture keeps the game's aspect with bars, whatever the case of its files' names") {
    const ScratchFolder folder;
    folder.write("GAME.GLOW", "game { aspect = 1 }");
    folder.write("Scene.GLSL", white_shader);
    REQUIRE(run_afterglow({"run", folder.path(), "--headless", "--ticks", "1", "--size", "40x20",
                           "--scale", "0.5", "--renderer", GENERATE("gl", "vk"), "--screenshot",
                           folder / "shot.png"})
                .status == 0);
    const auto image = render::load_image(GameFiles(folder.path()), "shot.png");
    REQUIRE(image->size == render::Size{40, 20});
    for (std::size_t x = 0; x < 40; ++x)
        CHECK(image->pixels[x * 4] == (x >= 10 && x < 30 ? 255 : 0));
}

TEST_CASE("a video has the run's size, length and sound") {
    const ScratchFolder folder;
    folder.write("game.glow",
                 "sound beep = synth {}; if (tick == 0) play(beep); text(0, 0, \"{tick}\");");
    const Words run = {"run", folder.path(), "--headless", "--ticks",
                       "90",  "--size",      "65x37",      "--video"};
    const auto film = [&](const std::string& name, Launch launch = {}) {
        Words words = run;
        words.push_back(name);
        launch.folder = folder.path();
        return run_afterglow(words, launch);
    };
    CHECK_THAT(film("pipe:%d $x.MP4").errors, ContainsSubstring("100%"));
    CHECK(probe(folder / "pipe:%d $x.MP4", "stream=codec_type,width,height,pix_fmt") ==
          "video,66,38,yuv420p\naudio\n");
    CHECK(std::stod(probe(folder / "pipe:%d $x.MP4", "format=duration")) ==
          Approx(1.5).margin(0.04));
    CHECK(film("a.gif").status == 0);
    CHECK(std::stod(probe(folder / "a.gif", "format=duration")) == Approx(1.5).margin(0.04));

    const Outcome without = film("b.gif", {{{"PATH", folder.path()}}});
    CHECK(without.status == 1);
    CHECK_THAT(without.errors, ContainsSubstring("apt install ffmpeg"));
}

TEST_CASE("a portrait video is 4:2:0 and filled to its edges, even if the parent ignored SIGCHLD") {
    const ScratchFolder folder;
    folder.write("game.glow", "game { aspect = 9 / 16 }");
    folder.write("scene.glsl", white_shader);
    REQUIRE(Process({"env", "--ignore-signal=CHLD", afterglow_program(), "run", folder.path(),
                     "--headless", "--ticks", "1", "--video", folder / "tall.mp4"})
                .wait()
                .status == 0);
    CHECK_THAT(probe(folder / "tall.mp4", "stream=width,height,pix_fmt"),
               ContainsSubstring("406,720,yuv420p"));
    const std::string greys = Process({"ffmpeg", "-i", folder / "tall.mp4", "-f", "rawvideo",
                                       "-pix_fmt", "gray", "pipe:1"})
                                  .wait()
                                  .output;
    CHECK(std::ranges::count(greys, '\xff') == 406 * 720);
}
