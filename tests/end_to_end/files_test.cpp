// What users keep: files as they really save them, and what earlier releases wrote.
#include "afterglow/core/save_file.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

using namespace afterglow;
using namespace afterglow::test;

namespace {

std::string with_replaced(std::string text, const std::string& from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string as_windows_saves(const std::string& text) {
    return "\xef\xbb\xbf" + with_replaced(with_replaced(text, "\n", "\r\n"), " ", "\t");
}

} // namespace

TEST_CASE("a save and a recording of version 1 still open") {
    const std::filesystem::path fixtures = source_folder() / "tests/fixtures";
    const SavedValues saved = read_save(contents_of(fixtures / "version_1.save"), "version_1.save");
    CHECK(saved.at("presses").cells == std::vector<float>{2});
    CHECK(saved.at("grid").cells == std::vector<float>{0, 0, 0, 0, 0.1F});
    CHECK(saved.at("grid").width == 3);

    const Outcome replayed = run_afterglow({"run", fixtures / "version_1.glow", "--headless",
                                            "--replay", fixtures / "version_1.recording"});
    CHECK(replayed.errors.empty());
    CHECK(replayed.output == "presses 3\n");
}

TEST_CASE("a recording of version 1 plays a game whose hashes have changed, and can be renewed") {
    const std::filesystem::path game = source_folder() / "tests/fixtures/version_1_names.glow";
    const ScratchFolder scratch;
    const Outcome old =
        run_afterglow({"run", game, "--headless", "--record", scratch / "new.txt", "--replay",
                       game.parent_path() / "version_1_names.recording"});
    CHECK(old.status == 0);
    CHECK_THAT(old.errors, ContainsSubstring("version 1"));
    CHECK(old.output.ends_with("hit 39\n"));
    const Outcome renewed =
        run_afterglow({"run", game, "--headless", "--replay", scratch / "new.txt"});
    CHECK(renewed.errors.empty());
    CHECK(renewed.output == old.output);
}

TEST_CASE("a game saved on Windows, in an accented folder, plays as a clean one does") {
    const std::map<std::string, std::string> files = {
        {"game.glow", "// é\nmesh shape = \"forme é.OBJ\";\npool all[1] { x, y, z, mesh = shape }\n"
                      "start { spawn(all); }\nlook_at(0, 0, 3, 0, 0, 0);\nprint(0.5 + stick_x);"},
        {"scene.glsl", "#include <afterglow.glsl>\n// é\nvoid mainImage(out vec4 c, in vec2 p) {\n"
                       "c = vec4(world(p).rgb + .25, 1); }"},
        {"forme é.OBJ", "v -1 -1 0\n# é\nv 1.5 -1 0\nv 0 1 0\nf 1 2 3"},
        {"input.txt", "# é\n1 STICK_X 0.25"}};
    const ScratchFolder scratch;
    const auto play = [&](const std::string& name, bool windows, const Launch& launch) {
        for (const auto& [file, text] : files)
            scratch.write(std::string(name).append("/").append(file),
                          with_replaced(windows ? as_windows_saves(text) : text, "e\té", "e é"));
        const Outcome outcome = run_afterglow(
            {"run", scratch / name, "--headless", "--ticks", "2", "--size", "32x18", "--replay",
             scratch / name / "input.txt", "--screenshot", scratch / name / "shot.png"},
            launch);
        CHECK(outcome.errors.empty());
        CHECK(outcome.output == "0.5\n0.75\n");
        return contents_of(scratch / name / "shot.png");
    };
    REQUIRE(Process({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch / "de_DE"})
                .wait()
                .status == 0);
    const Launch decimal_comma{{{"LOCPATH", scratch.path()}, {"LC_ALL", "de_DE"}}};
    CHECK((play("clean", false, {}) == play("Mes jeux/été", true, decimal_comma)));
}

TEST_CASE("nothing that a game names leads out of its folder") {
    const ScratchFolder scratch;
    const std::string secret = scratch.write("secret", "print(1);");
    std::filesystem::create_directory(scratch / "game");
    for (const char* extension : {".glow", ".png", ".wav", ".stl", ".glsl"})
        std::filesystem::create_symlink(secret, scratch / (std::string("game/link") + extension));
    const std::pair<const char*, const char*> mentions[] = {{"import \"@.glow\";", ""},
                                                            {"image a = \"@.png\";", ""},
                                                            {"sound a = \"@.wav\";", ""},
                                                            {"mesh a = \"@.stl\";", ""},
                                                            {"", "#include \"@.glsl\"\n"}};
    for (const auto& [script, shader] : mentions) {
        for (const std::string& name : {std::string("../secret"), secret, std::string("link")}) {
            scratch.write("game/game.glow", with_replaced(script, "@", name));
            scratch.write("game/scene.glsl", with_replaced(shader, "@", name) +
                                                 "void mainImage(out vec4 c, in vec2 p) {}");
            CHECK_THAT(run_afterglow({"check", scratch / "game"}).errors,
                       ContainsSubstring(":1:") && ContainsSubstring("outside the game"));
        }
    }
}

TEST_CASE("each step of the tutorial works") {
    const std::string page = contents_of(source_folder() / "docs/tutorial.md");
    const ScratchFolder scratch;
    const auto run = [&](const std::string& command) {
        const Outcome outcome =
            Process({"sh", "-ec", command},
                    {{{"PATH", afterglow_program().parent_path().string() + ":/usr/bin:/bin"}},
                     scratch.path()})
                .wait();
        INFO(command << outcome.errors);
        REQUIRE(outcome.status == 0);
    };
    int steps = 0;
    for (std::size_t open = page.find("```"); open != std::string::npos; ++steps) {
        const std::size_t begin = page.find('\n', open) + 1;
        const std::size_t end = page.find("```", begin);
        const bool is_command = page.substr(open, 5) == "```sh";
        std::string before;
        std::string after;
        for (std::size_t at = begin; at < end; at = page.find('\n', at) + 1) {
            const std::string line = page.substr(at, page.find('\n', at) - at);
            if (is_command) {
                const bool plays = line.starts_with("afterglow run") || line.starts_with("./");
                run(plays ? line + " --headless --ticks 30 --size 64x36" : line);
                continue;
            }
            before += line.starts_with('+') ? "" : line.substr(line.empty() ? 0 : 1) + "\n";
            after += line.starts_with('-') ? "" : line.substr(line.empty() ? 0 : 1) + "\n";
        }
        if (!is_command) {
            const std::string file =
                contents_of(scratch / "comets/game.glow").find(before) != std::string::npos
                    ? "comets/game.glow"
                    : "comets/scene.glsl";
            REQUIRE_THAT(contents_of(scratch / file), ContainsSubstring(before));
            scratch.write(file, with_replaced(contents_of(scratch / file), before, after));
            run("afterglow check comets; afterglow run comets --headless --ticks 600");
        }
        open = page.find("```", end + 3);
    }
    CHECK(steps > 5);
}
