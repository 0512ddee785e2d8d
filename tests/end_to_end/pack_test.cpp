// `afterglow pack`, and running what it writes.
#include "afterglow/render/image.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

namespace afterglow::test {
namespace {

/// The output, the state hash and the last picture of a short run.
std::vector<std::string> trace_of(const std::filesystem::path& game) {
    const ScratchFolder scratch;
    const Outcome run =
        run_afterglow({"run", game, "--headless", "--ticks", "40", "--size", "96x54", "--renderer",
                       "gl", "--replay", scratch.write("keys", "3 +FIRE\n9 +RIGHT\n"), "--stats",
                       scratch / "stats", "--screenshot", scratch / "last.png"});
    INFO(run.errors);
    REQUIRE(run.status == 0);
    const std::string stats = contents_of(scratch / "stats");
    const std::size_t hash = stats.find("state_hash");
    REQUIRE(hash != std::string::npos);
    return {run.output, stats.substr(hash, stats.find_first_of(",}", hash) - hash),
            contents_of(scratch / "last.png")};
}

Outcome pack(const std::filesystem::path& game, const std::filesystem::path& cartridge) {
    return run_afterglow({"pack", game, "-o", cartridge});
}

TEST_CASE("the classic game fits 1,536 bytes, and plays as its folder does") {
    const ScratchFolder scratch;
    const std::filesystem::path classic = source_folder() / "games/classic";
    const Outcome packed = pack(classic, scratch / "classic.cart");
    REQUIRE(packed.status == 0);
    const std::size_t size = std::filesystem::file_size(scratch / "classic.cart");
    CHECK(size <= 1536);
    CHECK_THAT(packed.output, ContainsSubstring("bytecode") && ContainsSubstring("scene.glsl") &&
                                  ContainsSubstring(std::to_string(size) + " bytes"));
    CHECK((trace_of(scratch / "classic.cart") == trace_of(classic)));
}

TEST_CASE("a cartridge has the assets, but no source and no other file") {
    const ScratchFolder scratch;
    scratch.write("game/game.glow", "import \"parts/more.glow\"; inline SHIFT = 0.25;\n"
                                    "pool balls[2] { x, y, radius = 0.5 } start { spawn(balls); }\n"
                                    "var turns; turns++; if (tick == 5) print(\"turns\", turns);");
    scratch.write("game/parts/more.glow", "image art = \"art.png\";");
    const std::array<std::uint8_t, 4> orange = {255, 128, 0, 255};
    scratch.write("game/parts/art.png", render::encode_png({1, 1}, orange));
    scratch.write("game/art.png", render::encode_png({1, 1}, orange));
    scratch.write("game/notes.txt", "private");
    if (GENERATE(false, true)) {
        scratch.write("game/scene.glsl", "#include <afterglow.glsl>\n#include \"paint.glsl\"");
        scratch.write("game/paint.glsl", "void mainImage(out vec4 c, vec2 p) {"
                                         "c = texture(art, p) * game.turns / 99. + game.SHIFT; }");
    }
    const Outcome packed = pack(scratch / "game", scratch / "one.cart");
    CHECK_THAT(packed.output, ContainsSubstring("art.png") && !ContainsSubstring(".glow") &&
                                  !ContainsSubstring("notes") && !ContainsSubstring("paint"));
    const std::vector<std::string> expected = trace_of(scratch / "game");
    std::filesystem::remove_all(scratch / "game");
    CHECK((trace_of(scratch / "one.cart") == expected));

    CHECK(pack(scratch / "one.cart", scratch / "two.cart").status == 0);
    CHECK((trace_of(scratch / "two.cart") == expected));
}

TEST_CASE("a lone shader packs, and a game with errors does not") {
    const ScratchFolder scratch;
    const auto toy =
        scratch.write("toy.glsl", "void mainImage(out vec4 c, vec2 p) { c.g = iTime; }");
    CHECK(pack(toy, scratch / "toy.cart").status == 0);
    CHECK((trace_of(scratch / "toy.cart") == trace_of(toy)));
    CHECK(pack(toy, toy).status == 2);

    const Outcome broken = pack(scratch.write("bad.glow", "var x = ;"), scratch / "bad.cart");
    CHECK(broken.status == 1);
    CHECK(!std::filesystem::exists(scratch / "bad.cart"));

    const auto cut = scratch.write("cut.cart", contents_of(scratch / "toy.cart").substr(0, 30));
    const Outcome run = run_afterglow({"run", cut, "--headless", "--ticks", "1"});
    CHECK(run.status == 1);
    CHECK_THAT(run.errors, ContainsSubstring("cut.cart: error: this cartridge is damaged"));
}

TEST_CASE("a cartridge of version 1 opens") {
    CHECK(trace_of(source_folder() / "tests/fixtures/version_1.cart")[0] ==
          "version 1: 3 rocks, 42\n");
}

TEST_CASE("one that has strings and wraps keeps to its recording, also when packed again") {
    const std::filesystem::path fixtures = source_folder() / "tests/fixtures";
    const ScratchFolder scratch;
    REQUIRE(pack(fixtures / "version_1_names.cart", scratch / "again.cart").status == 0);
    for (const auto& cartridge : {fixtures / "version_1_names.cart", scratch / "again.cart"}) {
        const Outcome run = run_afterglow(
            {"run", cartridge, "--headless", "--replay", fixtures / "version_1_names.recording"});
        CHECK(run.errors.empty());
        CHECK(run.output == "found  0 0 0\n<Page of level 2> 001 A 12.6 0.6\n"
                            "hit 36\nhit 37\nhit 38\nhit 39\n");
    }
}

} // namespace
} // namespace afterglow::test
