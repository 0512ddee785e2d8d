// Saves, from one version of a game to another.
#include "afterglow/core/save_file.hpp"
#include "afterglow/desktop/save_folder.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "script_games.hpp"
#include "support/process.hpp"

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;
using namespace afterglow::test;

namespace {

/// Plays one tick with the save in `folder`, from the script or from its stored form.
std::string play_saved(const ScratchFolder& folder, const std::string& script,
                       bool stored = false) {
    auto game = std::make_shared<Game>(*game_of(script));
    if (stored) {
        const vm::EncodeOptions no_names{std::set<std::string>{}};
        game->program =
            vm::decode(vm::encode(*game->program, engine_host(), no_names), engine_host());
    }
    player::Saves store(std::make_unique<desktop::SaveFolder>(
        folder.path(), [](const Error& error) { FAIL(error.what()); }));
    EditedRun run(game, store.values());
    store.start_from(run.simulation.state());
    std::string printed = run.play();
    store.update(run.simulation.state());
    return printed;
}

} // namespace

TEST_CASE("strings, scenes and assets are saved by name") {
    const std::string body = R"(
        save var weapon, made, place, first, unset, tune;
        save array slot[3], slots[2, 2];
        array now[3];
        sound calm = synth { }; sound wild = synth { };
        fn same(value) { return value; }
        print(weapon, made, weapon == "Sword", place == cave, first == home, unset, tune == wild,
              slot[0] == cave, slot[1], slot[2], slots[0, 1] == wild, slots[1, 1]);
        weapon = "Sword"; made = "é #{1 + 1} \"100%\"\n//"; place = max(place, same(cave)); first = scene;
        tune = wild; now[0] = cave; now[1] = 1; now[2] = "Ada"; copy(slot, now);
        slots[0, tick + 1] = wild; slots[1, tick + 1] = 2;
        if (tick > 9) unset = cave;)";
    const ScratchFolder folder;
    play_saved(folder, body + "scene home { } scene cave { }", GENERATE(false, true));
    CHECK(play_saved(folder,
                     "var hint = \"Press fire\"; sound pop = synth { };" + body +
                         "scene splash { } scene home { } scene shop { } scene cave { }",
                     GENERATE(false, true)) == "Sword é #2 \"100%\"\n// 1 1 1 0 1 1 1 Ada 1 2 ");
}

TEST_CASE("a version that lacks a saved scene leaves its name in the save") {
    const ScratchFolder folder;
    const std::string head = "save var place = -1, runs; runs += 1; scene home { }";
    const std::string newer = head + "scene cave { } print(place == cave); place = cave;";
    play_saved(folder, newer);
    CHECK(play_saved(folder, head + "print(place); if (runs > 9) place = home;") == "-1 ");
    CHECK(play_saved(folder, newer) == "1 ");
}

TEST_CASE("what version 1 saved as numbers gets its names") {
    const std::filesystem::path fixtures = source_folder() / "tests/fixtures";
    const std::string script = contents_of(fixtures / "version_1_names.glow");
    const ScratchFolder folder;
    folder.write("save.txt", contents_of(fixtures / "version_1_names.save"));
    // A game that does not know those names leaves them for one that does.
    play_saved(folder, "save var other; other = 1;");
    const std::string expected = "found Sword 1 1 2 ";
    CHECK(play_saved(folder, script).starts_with(expected));
    CHECK(play_saved(folder,
                     "var hint = \"Press fire\"; sound pop = synth { }; scene splash { }" + script)
              .starts_with(expected));
}

TEST_CASE("a string of version 1 is also found where -1 stands for none") {
    const ScratchFolder folder;
    folder.write("save.txt", write_save({{"weapon", {.cells = {1}, .numbers_strings = true}}}));
    CHECK(play_saved(folder, "save var weapon = -1; print(weapon); weapon = \"Sword\";") ==
          "Sword ");
}

TEST_CASE("a number that a game has saved stays one when it comes to keep strings there") {
    const ScratchFolder folder;
    play_saved(folder, "save var weapon; weapon = 1;");
    CHECK(play_saved(folder, "save var weapon; print(weapon); weapon = \"Sword\";") == "1 ");
}
