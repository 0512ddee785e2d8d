// The limits that `run` cannot see from outside: most leave something out, and refuse nothing.
// Those marked [long] are run by `tools/bench limits`.
#include "afterglow/app/bake/bake.hpp"
#include "afterglow/geometry/camera.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/simulation.hpp"
#include "afterglow/render/world_painter.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

using Files = std::map<std::string, std::string>;

std::shared_ptr<const player::Game> game_of(const std::string& script) {
    Diagnostics diagnostics;
    auto game = app::bake_game(
        {std::make_shared<GameFiles>(Files{{"game.glow", script}}), "game.glow"}, diagnostics);
    REQUIRE(describe(diagnostics).empty());
    return game;
}

struct FirstTick : player::Simulation {
    explicit FirstTick(const std::string& script) : Simulation(game_of(script), {}, 0, {}) {
        REQUIRE_FALSE(tick({}).fault);
    }
};

/// Those drawn of `items` items, whose mesh has `seen` faces towards the camera and `unseen` away.
std::size_t triangles_drawn(int items, int seen, int unseen) {
    std::string faces;
    for (int face = 0; face < seen + unseen; ++face)
        faces += face < seen ? ", face = { 0, 1, 2 }\n" : ", face = { 2, 1, 0 }\n";
    FirstTick run(fmt::format(R"(
        mesh m = shape {{ points = {{ 0, 0, 0,  1, 0, 0,  0, 1, 0 }} {} }};
        pool things[{}] {{ x, y, z, mesh = m }}
        while (room(things)) spawn(things);
        look_at(0, 0, 5, 0, 0, 0);)",
                              faces, items));
    render::WorldPainter painter;
    return painter.paint(*run.services().world.shapes, run.state(), 1, {}).triangles.size / 3;
}

} // namespace

TEST_CASE("a tick's sound calls past 8,192, and its plays past 1,024, are not heard") {
    const auto heard = [](std::string_view call, int times) {
        return FirstTick(fmt::format("sound s = synth {{}}; for (let i = 0; i < {}; i++) {};",
                                     times, call))
            .services()
            .sound.commands.size();
    };
    CHECK(heard("play(s)", 1024) == 1024);
    CHECK(heard("play(s)", 1025) == 1024);
    CHECK(heard("stop(1)", 8192) == 8192);
    CHECK(heard("stop(1)", 8193) == 8192);
}

TEST_CASE("64 notes of a song sound at once") {
    const auto chord = [](std::size_t notes) {
        const auto game = game_of(
            fmt::format(R"(sound s = synth {{}}; sound tune = song {{ track = {{ s, "[{}]" }} }};)",
                        std::string(notes, 'c')));
        std::vector<float> samples(256);
        game->sounds[2]->open()->read(0, samples);
        return samples;
    };
    CHECK((chord(63) != chord(64)));
    CHECK((chord(64) == chord(65)));
}

TEST_CASE("100,000 characters are drawn") {
    const auto vertices = [](std::size_t characters) {
        const std::string text(1000, 'x');
        std::vector<render::TextLine> lines(characters / text.size(),
                                            {.text = text, .size = 1e-3F});
        lines.push_back({std::string_view(text).substr(0, characters % text.size())});
        render::FrameBuilder builder({});
        return builder
            .build({.scene = {4000, 4000},
                    .output = {4000, 4000},
                    .viewport = {0, 0, {4000, 4000}},
                    .text = lines})
            .overlay.vertices.size;
    };
    CHECK(vertices(100'000) == 100 * vertices(1000));
    CHECK(vertices(100'001) == vertices(100'000));
    CHECK(vertices(1) > 0);
}

TEST_CASE("the camera's range is held at 100,000") {
    const auto range = [](int asked) {
        FirstTick run(fmt::format("look_at(0, 0, 1, 0, 0, 0, 1, {});", asked));
        return geometry::Camera(run.services().world.shapes->settings(run.state())).range;
    };
    CHECK(range(100'000) == 100'000);
    CHECK(range(100'001) == 100'000);
}

TEST_CASE("the aspect and the picture's size have their bounds") {
    const auto status = [](std::string_view aspect, const std::string& size) {
        const ScratchFolder folder;
        folder.write("game.glow", fmt::format("game {{ aspect = {} }}", aspect));
        return run_afterglow({"run", folder.path(), "--headless", "--ticks", "1", "--size", size})
            .status;
    };
    CHECK(status("0.1", "16384x16384") == 0);
    CHECK(status("10", "1x1") == 0);
    CHECK(status("0.09", "1x1") == 1);
    CHECK(status("10.1", "1x1") == 1);
    CHECK(status("1", "16385x1") == 2);
}

TEST_CASE("a picture draws 2,000,000 triangles and looks at 8,000,000", "[.long]") {
    CHECK(triangles_drawn(2000, 1000, 0) == 2'000'000);
    CHECK(triangles_drawn(2001, 1000, 0) == 2'000'000);
    // An item counts as one more.
    CHECK(triangles_drawn(8000, 1, 998) == 8000);
    CHECK(triangles_drawn(8001, 1, 998) == 8000);
}

TEST_CASE("bytecode may have 64 MB", "[.long]") {
    constexpr std::size_t most = 64 << 20;
    vm::Program program = *game_of("")->program;
    program.title.assign(most, 'a');
    program.title.resize(2 * most - vm::encode(program, player::engine_host()).size());
    const std::string bytes = vm::encode(program, player::engine_host());
    REQUIRE(bytes.size() == most);
    CHECK((vm::decode(bytes, player::engine_host())->title == program.title));
    CHECK_THROWS_WITH(vm::decode(bytes + 'a', player::engine_host()), ContainsSubstring("64 MB"));
}

TEST_CASE("a short mesh file may hold 2,000,000 triangles, and no more", "[.long]") {
    // An accessor with no buffer is all zeros, so a short file can hold any number of corners.
    const auto read = [](int corners) {
        const std::string gltf = fmt::format(R"({{"asset":{{"version":"2.0"}},"scene":0,
            "scenes":[{{"nodes":[0]}}],"nodes":[{{"mesh":0}}],
            "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
            "accessors":[{{"componentType":5126,"count":{},"type":"VEC3","sparse":{{"count":1,
                "indices":{{"bufferView":0,"componentType":5121}},"values":{{"bufferView":0}}}}}}],
            "bufferViews":[{{"buffer":0,"byteLength":12}}],
            "buffers":[{{"uri":"a.bin","byteLength":12}}]}})",
                                             corners);
        const GameFiles files(Files{{"a.gltf", gltf}, {"a.bin", std::string(12, '\0')}});
        return geometry::MeshFiles().read(files, "a.gltf")->faces().size();
    };
    CHECK(read(6'000'000) == 2'000'000);
    CHECK_THROWS_WITH(read(300'000'000), ContainsSubstring("more than 2000000 triangles"));
}

} // namespace afterglow::test
