#include "afterglow/core/game_files.hpp"
#include "afterglow/core/pacer.hpp"
#include "afterglow/core/recording.hpp"
#include "afterglow/core/whole_file.hpp"
#include "core/layouts.hpp"
#include "support/folders.hpp"
#include "support/property.hpp"

#include <bit>
#include <random>

using namespace afterglow;
using namespace afterglow::test;

namespace {

std::string complaint_about(const std::string& recording) {
    try {
        read_recording(recording, "in.txt");
    } catch (const Error& error) {
        return describe(error.diagnostic());
    }
    return {};
}

} // namespace

TEST_CASE("a game reads only its own folder") {
    const ScratchFolder scratch;
    const auto secret = scratch.write("secret.txt", "secret");
    scratch.write("my gâme/art/Ship.txt", "ship");
    std::filesystem::create_symlink(secret, scratch / "my gâme/link.txt");
    std::filesystem::create_directory_symlink(scratch.path(), scratch / "my gâme/up");
    std::filesystem::create_symlink("art/Ship.txt", scratch / "my gâme/inside.txt");
    const GameFiles files(scratch / "my gâme");

    for (const std::string& name :
         {std::string("../secret.txt"), std::string("art/../../secret.txt"),
          std::string("..\\secret.txt"), secret.string(), std::string("link.txt"),
          std::string("up/secret.txt")})
        CHECK_THROWS_WITH(files.read(name, 100), ContainsSubstring("outside the game"));
    CHECK(files.read("inside.txt", 4) == "ship");
    CHECK(files.read("art\\Ship.txt", 4) == "ship");
    CHECK_THROWS_WITH(files.read("art/Ship.txt", 3), ContainsSubstring("limit"));
    CHECK_THROWS_WITH(files.read("art", 100), ContainsSubstring("no file"));
    try {
        files.read("art/ship.TXT", 100);
        FAIL("the name is in the wrong case");
    } catch (const Error& error) {
        CHECK_THAT(error.diagnostic().hint, ContainsSubstring("`Ship.txt`"));
    }
}

TEST_CASE("a diagnostic shows its line with a caret under the right characters") {
    const std::string text = "first\n\té = spede;\n";
    const std::vector<std::string> names = {"spend", "speed", "x"};
    CHECK(describe({locate("a.glow", text, text.find("spede"), 5), "unknown\x1b",
                    did_you_mean("spede", names)}) ==
          "a.glow:2:6: error: unknown?\n 2 |  é = spede;\n   |      ^^^^^\n"
          "   = hint: did you mean `speed`?\n");
    CHECK(did_you_mean("y", names).empty());
}

TEST_CASE("typed input reads the same however it was saved") {
    const Recording clean = read_recording("10 +LEFT\n12 MOUSE_X 0.5\n40 -LEFT\n", "in.txt");
    REQUIRE(clean.changes.size() == 3);
    for (const char* text : {"\xef\xbb\xbf"
                             "10 +LEFT\r\n12 MOUSE_X 0.5\r\n40 -LEFT",
                             "# é\n\n 40\t-left // done\n10\xc2\xa0+ Left\n12 mouse_x .5  \r"})
        CHECK(read_recording(text, "in.txt").changes == clean.changes);

    CHECK_THAT(complaint_about("1 +UP\n10 +LEFTT"),
               ContainsSubstring("in.txt:2:4") && ContainsSubstring("`LEFT`"));
    CHECK_THAT(complaint_about("10 +SPACE"), ContainsSubstring("`KEY_SPACE`"));
    CHECK_THAT(complaint_about("10 –LEFT"), ContainsSubstring("dash"));
    CHECK_THAT(complaint_about("10 MOUSE_X 0,5"), ContainsSubstring("point"));
    CHECK_THAT(complaint_about("10 MOUSE_X nan"), ContainsSubstring("finite"));
    CHECK_THAT(complaint_about(std::string("\xff\xfe"
                                           "1\0",
                                           4)),
               ContainsSubstring("UTF-16"));
    CHECK_THAT(complaint_about("afterglow recording 3"), ContainsSubstring("version 3"));
}

TEST_CASE("a tap is seen by exactly one tick, live and typed") {
    InputQueue queue;
    queue.set(action_fire, true);
    queue.set(action_fire, false);
    const Recording typed = read_recording("0 +FIRE\n0 -FIRE", "in.txt");
    Input input;
    for (std::uint64_t tick = 0; tick < 3; ++tick) {
        const Input replayed = typed.input_at(tick, input);
        input = queue.next(input);
        CHECK(input == replayed);
        CHECK(input.pressed(action_fire) == (tick == 0));
        CHECK(input.released(action_fire) == (tick == 1));
    }
}

TEST_CASE("a recording gives back every tick's input") {
    check_property([](std::uint32_t seed) {
        std::mt19937 random(seed);
        InputQueue queue;
        Recording recording;
        std::vector<Input> inputs(1);
        for (std::uint64_t tick = 0; tick < 50; ++tick) {
            for (auto left = random() % 4; left > 0; --left)
                queue.set(named_buttons()[random() % named_buttons().size()].button,
                          random() % 2 == 0);
            queue.set(static_cast<Axis>(random() % axis_count),
                      static_cast<float>(random() % 9) / 7);
            inputs.push_back(queue.next(inputs.back()));
            recording.record_input(tick, inputs[tick], inputs.back());
        }
        const Recording read = read_recording(write_recording(recording), "in.txt");
        for (std::uint64_t tick = 0; tick < 50; ++tick)
            RC_ASSERT(read.input_at(tick, inputs[tick]) == inputs[tick + 1]);
    });
}

TEST_CASE("a save gives back every float, and any damage is noticed") {
    check_property([](const std::vector<std::uint32_t>& patterns, std::uint16_t place) {
        SavedArray array{static_cast<std::uint32_t>(patterns.size() + 1), 1};
        for (const std::uint32_t bits : patterns)
            array.cells.push_back(std::bit_cast<float>(bits * 0x9e3779b1U));
        array.cells.push_back(-0.0F);
        const std::string text = write_save({{"values", array}});
        RC_ASSERT(write_save(read_save(text, "save")) == text);
        const std::vector<float> read = read_save(text, "save").at("values").cells;
        for (std::size_t index = 0; index < array.cells.size(); ++index)
            RC_ASSERT(read[index] == array.cells[index] ||
                      array.cells[index] != array.cells[index]);

        std::string damaged = text;
        damaged[place % (text.size() - 1)] ^= 1;
        RC_ASSERT_THROWS_AS(read_save(damaged, "save"), Error);
        RC_ASSERT_THROWS_AS(read_save(text.substr(0, place % (text.size() - 1)), "save"), Error);
    });
}

TEST_CASE("a tap in the last tick of all is written so that it reads back") {
    const std::string text = write_recording(read_recording("2000000000 +LEFT -LEFT", "input"));
    CHECK(read_recording(text, "input").changes.size() == 1);
}

TEST_CASE("the pacer keeps the rate on any display, and caps a stall") {
    const double refresh = GENERATE(30.0, 59.94, 60.0, 144.0);
    Pacer pacer;
    int ticks = 0;
    for (int frame = 0; frame < refresh * 100; ++frame) {
        const int due = pacer.advance(1 / refresh + (frame % 2 == 0 ? 0.002 : -0.002), 60);
        if (refresh == 60)
            REQUIRE((due == 1 || frame == 0));
        ticks += due;
    }
    CHECK(std::abs(ticks - 6000) <= 2);
    CHECK(pacer.advance(10, 60) == 15);
    CHECK(pacer.advance(0, 60) == 0);
}
