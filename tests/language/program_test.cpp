#include "running.hpp"

#include "support/catch.hpp"

namespace afterglow::test {

TEST_CASE("a program describes its settings, state, constants and assets, stored or not") {
    const auto compiled = program_of(R"(
        game { title = "Ro" "cks", id = "rocks-1", rate = 30, aspect = 4 / 3 }
        inline SIZE = 4;
        inline AREA = SIZE * SIZE;
        inline cell = heights[0];
        save var best = 2.5;
        array heights[SIZE, 2] = { 1, 0.04, 1e-9 };
        pool rocks[AREA] { x = 0.5, radius, next: rocks }
        sound tune = song { notes = "a{" "b", lead = zap, track = { zap, "c", { 1 } }, track = 7 };
        sound zap = synth { wave = SAW };
        sound boom = "sounds/boom.wav" { loop_start = 0.25 };
        terrain { heights = heights }
        for (a, b in pairs(rocks, rocks)) { }
        scene title { }
    )");
    const auto program = GENERATE(false, true)
                             ? vm::decode(vm::encode(*compiled, test_host()), test_host())
                             : compiled;
    const Layout& layout = *program->layout;
    CHECK(program->title == "Rocks");
    CHECK(program->id == "rocks-1");
    CHECK(layout.rate == 30);
    CHECK(program->aspect == 4.0F / 3);
    CHECK(layout.scenes == std::vector<std::string>{"title"});
    CHECK(layout.arrays[0].name == "host.cell");
    CHECK(layout.find_array("best")->lifetime == Lifetime::save);
    CHECK(layout.find_array("heights")->initial == std::vector<float>{1, 0.04F, 1e-9F});

    const Pool& rocks = layout.pools.at(0);
    CHECK(rocks.capacity == 16);
    CHECK(rocks.find_field("radius")->watched);
    CHECK(rocks.find_field("next")->refers_to == 0U);
    CHECK(rocks.fields.at(rocks.find_field("x")->trace.value_or(0)).initial == 0.5F);
    CHECK(rocks.fields.size() == 4);

    REQUIRE(program->constants.size() == 2);
    CHECK(program->constants[1].value == 16);
    CHECK((!compiled->constants[0].derived && compiled->constants[1].derived));

    REQUIRE(program->assets.size() == 4);
    const vm::Asset& tune = program->assets[0];
    CHECK(tune.find("notes")->text == "a{b");
    CHECK(tune.find("lead")->number == 2);
    CHECK(tune.properties.at(2).value.list.at(0).text == "sound");
    CHECK(tune.properties.at(2).value.list.at(2).list.at(0).number == 1);
    CHECK(tune.properties.at(3).value.list.at(0).number == 7);
    CHECK(program->assets[1].number_or("freq", 440) == 440);
    CHECK(program->assets[2].file == "sounds/boom.wav");
    CHECK(&layout.arrays.at(static_cast<std::size_t>(program->assets[3].number_or("heights", 0))) ==
          layout.find_array("heights"));
}

TEST_CASE("a new version keeps the numbers of the old one's assets") {
    const auto before = program_of("sound a = synth { }; print(a);");
    const auto after = program_of("sound b = synth { }; sound a = synth { }; print(a); print(b);",
                                  {.previous = before.get()});
    CHECK(run_program(after).output == run_program(before).output + "2\n");
    CHECK(vm::decode(vm::encode(*after, test_host()), test_host())->assets[0].number == 2);
}

TEST_CASE("an override stands in for a constant inline, and for what follows from it") {
    const auto program =
        program_of("inline A = 1; inline B = A * 2; print(A, B);", {.overrides = {{"A", 5}}});
    CHECK(run_program(program).output == "5 10\n");
}

TEST_CASE("a script saved with a byte-order mark, CRLF, tabs and accents is the same script") {
    const auto saved =
        program_of("\xEF\xBB\xBF// caf\xC3\xA9\r\nvar x = 1;\r\n\tprint(x,\r\n\"\xC3\xA9\");");
    const auto clean = program_of("var x = 1;\nprint(x, \"\xC3\xA9\");\n");
    CHECK(vm::encode(*saved, test_host()) == vm::encode(*clean, test_host()));
}

TEST_CASE("Latin-1 may stand in a comment, and anywhere else its error names the cause") {
    CHECK(compile_text("// caf\xE9").program != nullptr);
    for (const std::string script : {"print(\"caf\xE9\");", "print('\xF7');", "\xF0"})
        CHECK_THAT(describe(compile_text(script).diagnostics), ContainsSubstring("not UTF-8"));
}

TEST_CASE("a script that is missing is an error, and one that is empty does nothing") {
    Diagnostics diagnostics;
    const GameFiles no_files{std::map<std::string, std::string>{}};
    CHECK(vm::compile(no_files, "game.glow", {}, diagnostics) == nullptr);
    CHECK_THAT(describe(diagnostics), ContainsSubstring("game.glow"));
    CHECK(run_program(program_of("")).output.empty());
}

TEST_CASE("a function that nothing calls leaves the state, and so old recordings, as they are") {
    const std::string script = "pool p[2] { a } var x; x += 1;";
    const auto with_unused = program_of(script + R"(fn unused(item: p) {
    print("{item.a}" == "1", every(x));
    sequence (item) { wait x; }
})");
    CHECK(with_unused->oldest_hashes == 1);
    CHECK(run_program(with_unused, 3).hash == run_program(program_of(script), 3).hash);
}

TEST_CASE("a sequence has the same state whether or not the test that picks its item is constant") {
    const auto hash_with = [](const std::string& test) {
        return run_program(program_of("pool p[2] { a } var other: p; start { spawn(p); }"
                                      "for (item in p) sequence (" +
                                      test + " ? item : other) { wait 9; }"),
                           3)
            .hash;
    };
    CHECK(hash_with("true") == hash_with("tick < 9"));
}

} // namespace afterglow::test
