// What a running game makes of an edit to its script.
#include "script_games.hpp"
#include "support/property.hpp"

#include <fmt/core.h>

#include <random>

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;
using namespace afterglow::test;

namespace {

/// What is printed after the edit, which comes ten ticks into the run.
std::string after_edit(const std::string& before, const std::string& after) {
    EditedRun run(game_of(before));
    run.play(10);
    run.edit(after);
    return run.play(400);
}

/// A sequence in which a letter prints itself, `.` is a short wait and `_` a long one.
std::string sequence_of(std::string_view steps) {
    std::string script = "sequence {";
    for (const char step : steps) {
        script += step == '.'   ? " wait;"
                  : step == '_' ? " wait 1;"
                                : fmt::format(" print(\"{}\");", step);
    }
    return script + " }\n";
}

} // namespace

TEST_CASE("an edited sequence goes on from where it stood") {
    const auto [before, after, printed] = GENERATE(table<std::string, std::string, std::string>({
        {"a.b_c", "n.a.b_c", "c "},       // A wait is added before.
        {"a.b_c", "b_c", "c "},           // One is removed before.
        {"a_b_c", "ab_c", "b c "},        // Its own is removed.
        {"a_b", "ab", "b "},              // Its only one is.
        {"ab_c", "a_bc", "c "},           // Its own is moved up,
        {"a_bc", "ab_c", "b c "},         // or down.
        {"a_b", "a_n_b", "n b "},         // More is added just ahead.
        {"a_b", "x_y", "y "},             // All around it is edited.
        {"a.a_a.b", "a.a.a_a.b", "a b "}, // Only the waits tell its steps apart.
    }));
    INFO(before << " to " << after);
    CHECK(after_edit(sequence_of(before), sequence_of(after)) == printed);
}

TEST_CASE("however a sequence is added to and cut, each step that stays runs once") {
    check_property(
        [](std::uint32_t seed) {
            std::mt19937 random(seed);
            std::string steps;
            for (char letter = 'a'; letter <= 'l'; ++letter)
                steps += std::string(1, letter) + std::string(random() % 3, '.');
            EditedRun run(game_of(sequence_of(steps)));
            std::string printed;
            for (char added = 'A'; added < 'E'; ++added) {
                printed += run.play(static_cast<int>(random() % 3));
                steps.insert(random() % steps.size(), random() % 2 == 0 ? "." : std::string{added});
                if (const std::size_t wait = steps.find('.', random() % steps.size());
                    wait != std::string::npos)
                    steps.erase(wait, 1);
                run.edit(sequence_of(steps));
            }
            printed += run.play(60);
            std::erase_if(
                printed, [](char letter) { return letter < 'a'; });
            RC_ASSERT(printed == "abcdefghijkl");
        },
        60);
}

TEST_CASE("a very long sequence is followed through edits at both of its ends") {
    std::string waves;
    for (int wave = 0; wave < 700; ++wave)
        waves += fmt::format("n = {}; wait;", wave);
    const std::string tail = " } if (tick == 10) print(n);";
    CHECK(after_edit("var n; sequence { " + waves + tail,
                     "var n; sequence { wait; wait; " + waves + "n = -1;" + tail) == "10 ");
}

TEST_CASE("a sequence keeps its locals and its loops through an edit") {
    const std::string loop = "for (let i = 0; i < 3; i++) { wait 0.1; print(i); }";
    CHECK(after_edit("sequence { " + loop + " }",
                     "sequence { for (let i = 5; i < 9; i++) wait; " + loop + " }") == "1 2 ");
    CHECK(after_edit("sequence { let a = 1; let b = 2; wait 1; print(a, b); }",
                     "sequence { let b = 2; let a = 1; wait 1; print(a, b); }") == "1 2 ");
    CHECK(after_edit("var go; sequence { print(1); while (!go) wait; print(2); }",
                     "var go; sequence { print(1); print(2); }") == "2 ");
    const std::string each = "pool p[2] { n } start { spawn(p); spawn(p).n = 1; } for (i in p) ";
    CHECK(
        after_edit(each + "sequence (i) { wait i.n; print(\"a\"); wait 2; print(\"b\"); }",
                   each + "sequence (i) { wait; wait i.n; print(\"a\"); wait 2; print(\"b\"); }") ==
        "a b b ");
}

TEST_CASE("sequences are told apart by what they say, not by their order") {
    const std::string waiting = sequence_of("a_b");
    const std::string done = sequence_of("c");
    CHECK(after_edit(waiting + done, sequence_of("n") + waiting + done) == "n b ");
    CHECK(after_edit(waiting + done, done + waiting) == "b ");
    CHECK(after_edit(done + waiting, waiting) == "b ");
    CHECK(after_edit(waiting + done, sequence_of("n") + sequence_of("a_bd") + done) == "n b d ");
    CHECK(after_edit(waiting, "sequence named" + waiting.substr(8)) == "b ");
    CHECK(after_edit(waiting, "fn moved() { " + waiting + " } moved();") == "b ");
}

TEST_CASE("a cell names the same scene, string and asset after an edit") {
    const std::string cells = R"(
        sound zap = synth { };
        keep var back, first, unset, word, noise;
        keep array slot[2];
        keep pool doors[1] { to = shop }
        scene menu { back = shop; first = menu; slot[0] = shop; slot[1] = 2; word = "w{tick}";
                     noise = zap; spawn(doors); unset = tick > 99 ? shop : 0; goto pause; }
        scene pause { print(back == shop, first == menu, unset, slot[0] == shop, slot[1], word,
                            noise == zap, shop);
                      for (d in doors) print(d.to == shop); })";
    EditedRun run(game_of(cells + "scene shop { }"));
    CHECK(run.play(2) == "1 1 0 1 2 w0 1 2 1 ");
    run.edit("scene splash { } var hint = \"new\"; sound pop = synth { };" + cells +
             "scene credits { } scene shop { }");
    CHECK(run.play() == "1 1 0 1 2 w0 1 4 1 ");
}

TEST_CASE("scenes keep their numbers while a cell mixes them with other numbers") {
    const std::string cells = R"(keep var either = 7;
        scene menu { either = shop; goto pause; }
        scene pause { print(either == shop, scene == pause); })";
    EditedRun run(game_of(cells + "scene shop { }"));
    run.play(2);
    run.edit("scene splash { }" + cells + "scene credits { } scene shop { }");
    CHECK(run.play() == "1 1 ");
}

TEST_CASE("an edit to a saved array's initializer or size loses no progress") {
    const std::string rest =
        "start { if (tick == 0) fill(a, 1); } print(a[0], a[1], a[len(a) - 1]);";
    EditedRun run(game_of("save array a[3] = { 1, 0, 0 };" + rest));
    run.play();
    const SavedValues saved = saved_values_of(run.simulation.state());
    run.edit("save array a[4] = { 1, 0, 0, 5 };" + rest, saved);
    CHECK(run.play() == "1 1 5 ");
    run.edit("save array a[2];" + rest, saved);
    run.edit("save array a[3];" + rest, saved);
    CHECK(run.play() == "1 1 1 ");
}
