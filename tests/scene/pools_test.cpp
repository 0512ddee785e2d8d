// `each` and `all_of`.
#include "afterglow/core/random.hpp"
#include "afterglow/render/shader_compiler.hpp"
#include "studio.hpp"

#include <limits>

namespace afterglow::test {
namespace {

/// Green where `each` visits the same items in the same order as a test of every item does, and
/// blue as well where there are any.
const std::string comparison = R"(
void shift(inout vec2 p) { p -= .3 * pixel; }
vec4 compare(vec2 p) {
    uint binned = 0u, listed = 0u;
    each(dots, d, p) binned = binned * 31u + uint(d.id);
    all_of(dots, d) {
        float r = d.radius + d.reach + pixel;
        if (r >= 0. && dot(p - d.xy, p - d.xy) <= r * r) listed = listed * 31u + uint(d.id);
    }
    return vec4(binned != listed, binned == listed, listed != 0u, 1);
})";

std::string comparing(const std::string& statements) {
    return comparison + "void mainImage(out vec4 color, vec2 fragCoord) {" + statements + "}";
}

const std::string at_own_pixel = "vec2 p = game_point(fragCoord); color = compare(p);";
const std::string at_another_point =
    "color = compare(game_point(iResolution.xy - fragCoord + vec2(.3, -.4)));";

Layout dots_layout() {
    return {.pools = {pool_of("dots", 12000, {"x", "y", "radius", "reach", "id", "unused"})}};
}

void scatter(Studio& studio, int count, float spread, float radius) {
    std::uint64_t generator = count;
    const auto between = [&](float low, float high) {
        return low + (high - low) * next_random(generator);
    };
    const render::View view = studio.input.view;
    for (int id = 1; id <= count; ++id) {
        const Slot slot =
            studio.spawn("dots", {view.x + between(-spread, spread),
                                  view.y + between(-spread, spread), between(-0.1F, 1) * radius,
                                  between(0, 0.3F) * radius, static_cast<float>(id)});
        if (id % 7 == 0)
            studio.state->remove(studio.script.layout->pools[0], slot);
    }
}

void check_each_agrees(Studio& studio) {
    const render::Picture picture = studio.draw();
    const std::size_t covered = count_pixels(picture, {0, 255, 255});
    CHECK(covered > 0);
    CHECK(covered + count_pixels(picture, green) == picture.size.area());
    studio.state->clear(studio.script.layout->pools[0]);
}

TEST_CASE("each visits exactly the items that cover the point, in pool order") {
    Studio studio(EACH_RENDERER, dots_layout());
    studio.load(comparing(GENERATE(at_own_pixel, at_another_point)));
    studio.input.scene = {131, 75};
    CHECK(is_all(studio.draw(), green));

    for (const render::View view : {render::View{}, {3, -2, 4}, {-900, 5000, 0.1F}, {3e6F, 0, 1}}) {
        studio.input.view = view;
        for (const float radius : {0.02F, 0.9F}) {
            scatter(studio, 150, 2.5F / view.zoom, radius / view.zoom);
            check_each_agrees(studio);
        }
    }

    studio.input.view = {};
    scatter(studio, 500, 0.001F, 0.05F);
    check_each_agrees(studio);

    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (const float odd : {nan, infinity, -infinity, 1e18F, -1e18F}) {
        studio.spawn("dots", {odd, 0, 0.5F, 0, 1});
        studio.spawn("dots", {0, odd, 0.5F, 0, 2});
        studio.spawn("dots", {0, 0, odd, 0, 3});
    }
    studio.spawn("dots", {5000, 0, 5000.5F, 0, 4});
    check_each_agrees(studio);
}

TEST_CASE("lists are shorter only where each is sure to ask about its own pixel") {
    Studio studio("gl:plain", dots_layout());
    scatter(studio, 300, 1, 0.1F);
    const auto bytes_for = [&](const std::string& shader) {
        Diagnostics diagnostics;
        const GameFiles files(Files{{"scene.glsl", "#include <afterglow.glsl>\n" + shader}});
        studio.builder.use(compile_shader(files, "scene.glsl", studio.script, {}, diagnostics),
                           studio.script);
        INFO(describe(diagnostics));
        REQUIRE(!diagnostics.has_errors());
        return studio.builder.build(studio.input).buffers[1].bytes.size;
    };
    const std::size_t whole = bytes_for(comparing(at_another_point));
    CHECK(bytes_for(comparing(at_own_pixel)) < whole);
    CHECK(bytes_for(comparing("color = compare(game_point(fragCoord));")) < whole);

    const std::string own = "vec2 p = game_point(fragCoord);";
    for (const std::string& statements :
         {own + "color = compare(p); p.x += .1;", own + "shift(p); color = compare(p);",
          own + "color = compare(p) + compare(-p);", own + "{ vec2 p; color = compare(p); }",
          "fragCoord += .4;" + at_own_pixel, std::string("color = compare(fragCoord);"),
          std::string("vec2 p = game_point(fragCoord) * .9; color = compare(p);")}) {
        INFO(statements);
        CHECK(bytes_for(comparing(statements)) == whole);
    }
    CHECK(bytes_for("vec2 p;" + comparing("{" + own + "} color = compare(p);")) == whole);
    CHECK(bytes_for("vec2 game_point(vec2 f) { return -f; }" + comparing(at_own_pixel)) == whole);
    CHECK(bytes_for(comparing(at_own_pixel) +
                    "void finish(inout vec4 c, vec2 f) { mainImage(c, f + .3); }") == whole);
}

TEST_CASE("tiles grow to keep the lists small, and the picture stays the same") {
    Studio studio(EACH_RENDERER, dots_layout());
    studio.load(
        "void mainImage(out vec4 color, in vec2 fragCoord) {"
        "    each(dots, d, game_point(fragCoord)) color = fract(color * .7 + d.id * .13); }");
    studio.input.scene = {200, 120};
    scatter(studio, 300, 2, 0.5F);
    const render::Picture with_small_tiles = studio.draw();
    const std::size_t small_bytes = studio.builder.build(studio.input).buffers[1].bytes.size;

    render::FrameBuilder cramped(render::Device{.max_buffer_texels = 3000});
    cramped.use(studio.shader, studio.script);
    const render::Frame frame = cramped.build(studio.input);
    CHECK(frame.buffers[1].bytes.size < small_bytes / 4);
    studio.renderer.draw(studio.renderer.prepare(passes_of(studio.shader)), frame);
    render::Picture with_large_tiles;
    studio.renderer.read(frame, with_large_tiles);
    CHECK(largest_difference(with_small_tiles, with_large_tiles) == 0);
}

TEST_CASE("lists so long that two threads fill them are as exact") {
    Studio studio("gl:plain", dots_layout());
    studio.load(comparing(at_own_pixel));
    studio.input.scene = studio.input.output = {120, 80};
    studio.input.viewport = {0, 0, {120, 80}};
    scatter(studio, 11000, 1, 0.2F);
    CHECK(studio.builder.build(studio.input).buffers[1].bytes.size > 100'000 * 16);
    check_each_agrees(studio);
}

TEST_CASE("each is a loop like any other") {
    Studio studio(EACH_RENDERER,
                  {.pools = {pool_of("float", 9, {"x", "y", "radius", "in", "length"}),
                             pool_of("points", 9, {"x", "y"})}});
    for (const float number : {1.0F, 2.0F, 4.0F, 8.0F})
        studio.spawn("float", {0, 0, 9, number, 10 * number});
    studio.spawn("points", {0.5F, 0});
    studio.load(R"(
#define LENGTH(item) (item).length
float nested() {
    float sum = 0.;
    each(float, a, vec2(0)) {
        if (a.in == 2.) continue;
        if (a.in == 8.) break;
        each(float, b, a.xy) sum += a.in * LENGTH(b);
    }
    return sum;
}
float dangling(bool taken) {
    float sum = 0.;
    if (taken) each(float, a, vec2(0)) sum++;
    else sum = -1.;
    return sum;
}
float near(vec2 p) {
    float sum = 0.;
    each(points, p, p) sum += p.x;
    each(points, q, p, .25) { vec2 q = vec2(10); sum += q.s; }
    return sum;
})" + checking("nested() == 750. && dangling(true) == 4. && dangling(false) == -1. &&"
               "near(vec2(.5, 0)) == 10.5 && near(vec2(.7, 0)) == 10. && near(vec2(.9, 0)) == 0. &&"
               "game.float.count == 4."));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("only what the shader names is uploaded") {
    Layout layout = dots_layout();
    layout.pools.push_back(pool_of("others", 100, {"x", "y"}));
    layout.arrays.push_back({"heights", 1, 1000});
    Studio studio("gl:plain", layout);
    studio.load("void mainImage(out vec4 c, in vec2 f) { all_of(dots, d) c += d.id * d.x; }");
    for (int count = 0; count < 100; ++count) {
        studio.spawn("dots", {});
        studio.spawn("others", {});
    }
    const render::Frame frame = studio.builder.build(studio.input);
    CHECK(frame.buffers[1].bytes.size == 101 * 16);
    CHECK(frame.buffers[2].bytes.empty());
    CHECK(!reads_world(studio.shader));
    const render::List<render::Input> inputs = passes_of(studio.shader)[0].inputs;
    REQUIRE(inputs.size == 1);
    CHECK(inputs[0].kind == render::InputKind::buffer);
}

TEST_CASE("a game with no shader shows its pools and its world") {
    Studio studio(EACH_RENDERER, {.pools = {pool_of("balls", 9, {"x", "y", "radius", "color"}),
                                            pool_of("trees", 9, {"x", "y", "z", "mesh"})}});
    studio.load({}, "");
    studio.spawn("balls", {1, 0, 0.2F, 0xff0000});
    studio.spawn("trees", {0, 0});
    const std::array<render::WorldVertex, 3> triangle = {
        {{-1, -1, 0.5F, 0xff00ff00}, {-0.5F, -1, 0.5F, 0xff00ff00}, {-1, 1, 0.5F, 0xff00ff00}}};
    studio.input.world.triangles = triangle;
    const render::Picture picture = studio.draw();
    CHECK(pixel_at(picture, 50, 18)[0] == 255);
    CHECK(pixel_at(picture, 32, 18) == black);
    CHECK(pixel_at(picture, 2, 2) == green);

    CHECK(fits(studio.shader, studio.script));
    studio.lay_out({.pools = {pool_of("balls", 9, {"x", "y", "radius", "color"}),
                              pool_of("more", 9, {"x", "y"})}});
    CHECK(!fits(studio.shader, studio.script));
}

} // namespace
} // namespace afterglow::test
