// Collisions and the 3D world as a script has them, through the program.
#include "support/catch.hpp"
#include "support/process.hpp"

namespace afterglow::test {
namespace {

/// What the script prints, which must be the same interpreted and as native code.
std::string printed_by(std::string_view script, int ticks = 1) {
    const ScratchFolder folder;
    const std::string game = folder.write("game.glow", script);
    Words words{"run", game, "--headless", "--ticks", std::to_string(ticks)};
    const Outcome usual = run_afterglow(words);
    words.insert(words.end(), {"--vm", "interp"});
    CHECK(run_afterglow(words).output == usual.output);
    CHECK(usual.errors.empty());
    INFO(usual.errors);
    CHECK(usual.status == 0);
    return usual.output;
}

Outcome outcome_of(std::string_view script) {
    const ScratchFolder folder;
    return run_afterglow({"run", folder.write("game.glow", script), "--headless", "--ticks", "1"});
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0)
        all += text;
    return all;
}

} // namespace

TEST_CASE("a fast shot spends itself on the nearer target, and a placed one hits nothing") {
    const std::string script = R"(
        pool shots[4] { x = -1, y, vx = 120, radius = 0.001 }
        pool rocks[4] { x, y, radius = 0.001 }
        start { spawn(shots); spawn(rocks).x = 0.5; spawn(rocks).x = -0.5; }
        for (s in shots) {} ;
        for (s, r, hit in collisions(shots, rocks)) { print(r.x, hit.nx, hit.ny); remove(s); })";
    const auto moved = [&](std::string_view move) {
        std::string text = script;
        return printed_by(text.replace(text.find("{} ;"), 4, move));
    };
    CHECK(moved("s.x += s.vx * dt;") == "-0.5 1 0\n");
    CHECK(moved("s.x = s.x + s.vx * dt;") == "-0.5 1 0\n");
    CHECK(moved("s.x = 1;").empty());
    CHECK(moved("{ s.vx = -1; s.x += 2; }") == "-0.5 1 0\n");
    CHECK(moved("{ s.x += 2; teleport(s); }").empty());
}

TEST_CASE("queries see what the script has just written") {
    CHECK(printed_by(R"(
        pool foes[300] { x, y }
        start { for (let i = 0; i < 300; i++) spawn(foes).x = i; }
        let f = nearest(foes, 7.4, 1);
        print(f.x, nearest_to(f, foes).x, nearest(foes, 0, 9, 8) == 0);
        f.x = 1000;
        remove(nearest(foes, 7.4, 1));
        for (g, to in within(foes, 7, 4, 5)) print(g.x, to.dx, to.dy, to.distance > 4);
        )") == "7 6 1\n4 -3 -4 1\n5 -2 -4 1\n6 -1 -4 1\n9 2 -4 1\n10 3 -4 1\n");
}

TEST_CASE("the ground follows its arrays, its water and its wrap") {
    CHECK(printed_by(R"(
        array h[8, 4];
        terrain { heights = h, wrap = 1, water = -1 }
        h[1, 1] = 4;
        print(ground(1, 1), ground(9, -3), ground(0.5, 1), slope_x(0.5, 1), over_water(5, 2));
        water(1);
        print(ground(5, 2), over_water(5, 2), shortest_x(7), shortest_z(-3));
        look_at(0, 0, 10, 0, 0, 0, 90);
        print(round(screen_x(1, 0, 9) * 100), round(screen_y(0, 1, 9) * 100), screen_depth(0, 0, 9));
        )") == "4 4 2 4 0\n1 1 -1 1\n100 100 1\n");
}

TEST_CASE("meshes written in the script have their parts, boxes and shards") {
    CHECK(printed_by(R"(
        mesh wing = shape { points = { 1, 0, 0,  3, 0, 0,  3, 1, 0,  1, 1, 0 }, face = { 0, 1, 2, 3 } };
        mesh craft = shape {
            part = wing, mirror = 1,
            box = { -3, 0, -1,  -1, 1, 1 }, box = { 1, 0, -1,  3, 1, 1 }
        };
        pool crafts[1] { x, y, z, yaw = PI / 2, mesh = craft }
        pool probes[1] { x, y = 0.5, z = -3.25, radius = 0.5 }
        pool shards[9] { x, y, z, mesh, face }
        let c = spawn(crafts);
        spawn(probes);
        for (a, b, hit in collisions(crafts, probes)) print(hit.box_a, hit.nz, round(hit.depth * 100));
        print(round(turned_x(c, 0, 0, 1)), shatter(c, shards), count(shards));
        )") == "1 -1 25\n1 4 4\n");
}

TEST_CASE("a wrong mesh or terrain is an error at its line") {
    const auto [declaration, message] = GENERATE(table<std::string, std::string>({
        {"mesh m = \"none.stl\";", "no file `none.stl`"},
        {"mesh m = \"a.fbx\";", "not a mesh file"},
        {"mesh m = shape { points = { 0, 0, 0 }, face = { 0, 1, 2 } };", "no point 1"},
        {"mesh m = shape { points = { 0, 0 } };", "a multiple of 3"},
        {"mesh m = shape { part = m };", "part of itself"},
        {"mesh m = cube { box = { 1, 2, 3 } };", "needs 6 numbers"},
        {"mesh m = sphere { sides = 257 };", "from 3 to 256"},
        {"mesh m = cube { " + repeated("box = { 0, 0, 0, 1, 1, 1 }, ", 33) + "};",
         "32 crash boxes"},
        {"mesh s = sphere { sides = 256 }; mesh m = shape { " + repeated("part = s, ", 31) + "};",
         "2000000 triangles"},
        {"array h[9]; terrain { heights = h }", "two dimensions"},
        {"array h[4097, 2]; terrain { heights = h }", "limit is 4096"},
        {"array h[4, 4]; array c[4, 5]; terrain { heights = h, colors = c }", "differ in size"},
        {"print(ground(0, 0));", "no terrain"},
    }));
    const Outcome outcome = outcome_of("\n" + declaration);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.errors, ContainsSubstring("game.glow:2:") && ContainsSubstring(message));
}

TEST_CASE("what is just within a limit works") {
    CHECK(printed_by("array h[4096, 2]; terrain { heights = h } h[4095, 1] = 3;\n"
                     "mesh s = sphere { sides = 256, " +
                     repeated("box = { 0, 0, 0, 1, 1, 1 }, ", 32) +
                     "};\nprint(ground(4095, 1));") == "3\n");
}

TEST_CASE("check describes a mesh file") {
    const ScratchFolder folder;
    const Outcome outcome = run_afterglow(
        {"check", folder.write("roof.OBJ", "v 0 0 0\nv 2 0 0\nv 2 1 -3\nv 0 1 -3\nf 1 2 3 4\n")});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.output, ContainsSubstring("2 triangles, bounds (0, 0, -3) to (2, 1, 0)"));
}

} // namespace afterglow::test
