// What the include brings: the script's values, feedback, images, the 3D layer and the library.
#include "afterglow/render/image_files.hpp"
#include "afterglow/render/shader_compiler.hpp"
#include "studio.hpp"

namespace afterglow::test {
namespace {

Layout values_layout() {
    return {.arrays = {{"score"}, {"half"}, {"heat", 1, 3}, {"map", 2, 3, 2}},
            .scenes = {"title", "play"}};
}

TEST_CASE("the shader reads variables, arrays, constants and the scene") {
    Studio studio(EACH_RENDERER, values_layout());
    studio.script.constants = {{"SPEED", 1.5F}};
    studio.script.engine_values = {"beat"};
    const std::array beat = {7.0F};
    studio.input.engine_values = beat;
    studio.state->request_scene(1);
    studio.state->begin_tick();
    studio.values("score")[0] = 42;
    studio.values("half")[0] = 0.5F;
    std::ranges::copy(std::array{1, 2, 3}, studio.values("heat").begin());
    std::ranges::copy(std::array{10, 11, 12, 20, 21, 22}, studio.values("map").begin());
    studio.load("const float TWICE = 2. * game.SPEED; int zero = int(iTime);\n" + checking(R"(
        game.score == 42. && game.half == .5 && TWICE == 3. && game.beat == 7. &&
        game.scene == 1 && game.scene == game.scene.play && game.title == 0. &&
        game.heat[1] == 2. && game.heat[99] == 3. && game.heat[zero - 5] == 1. &&
        game.heat[1.9] == 2. && game.heat[1e20] == 3. && game.heat[game.heat[0]] == 2. &&
        game.heat[0. / float(zero)] >= 1. && game.heat[2u] == 3. && game.heat.length() == 3 &&
        game.map[2, 0] == 12. && game.map[0][1] == 20. && game.map[vec2(1.5, 1.5)] == 21. &&
        game.map[9, -1.] == 12. && game.map[4] == 21. && game.map.width == 3 &&
        game.map.height == 2)"));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("a reloaded script needs no compile unless a name changes its kind") {
    Studio studio("gl:plain", values_layout());
    studio.script.constants = {{"SPEED", 0}};
    studio.load(checking("game.SPEED == 2. && game.score == 5. && game.heat[iFrame + 7] == 9."));

    studio.lay_out({.arrays = {{"added"}, {"heat", 1, 8}, {"score"}}});
    studio.script.constants = {{"SPEED", 2}};
    studio.values("score")[0] = 5;
    studio.values("heat")[7] = 9;
    REQUIRE(fits(studio.shader, studio.script));
    studio.builder.use(studio.shader, studio.script);
    CHECK(is_all(studio.draw(), green));

    studio.lay_out({.arrays = {{"heat"}, {"score"}}});
    CHECK(!fits(studio.shader, studio.script));
}

TEST_CASE("a constant that sizes an array is compiled in") {
    Studio studio("gl:plain");
    studio.script.constants = {{"COUNT", 3}};
    studio.load("const int N = int(game.COUNT); float table[N];\n" +
                checking("table.length() == 3"));
    CHECK(is_all(studio.draw(), green));
    CHECK(fits(studio.shader, studio.script));
    studio.script.constants = {{"COUNT", 4}};
    CHECK(!fits(studio.shader, studio.script));
}

TEST_CASE("feedback keeps bright colours, but not NaN, infinity or what finish adds") {
    Studio studio(EACH_RENDERER);
    studio.load(R"(
void mainImage(out vec4 color, in vec2 fragCoord) {
    color = previous(fragCoord);
    if (iFrame == 0) color = vec4(iTime / iTime, 8, 1. / iTime, 0);
    else color = vec4(color.r + float(isinf(color.b)), color.g * fade(2. / 60.), 0, 0);
}
void finish(inout vec4 color, in vec2 fragCoord) { color.b += .2; })");
    studio.input.ticks_passed = 4;
    CHECK(is_all(studio.draw(), {0, 255, 255}));
    CHECK(is_all(studio.draw(), {0, 255, 51}));
    studio.input.scene = {40, 20};
    const Rgb faded = pixel_at(studio.draw(), 5, 5);
    CHECK(std::abs(faded[1] - 128) <= 1);
    CHECK(faded[2] == 51);
}

TEST_CASE("feedback keeps every 16-bit float exactly, however it is read") {
    const std::string place = GENERATE("fragCoord", "fragCoord + 0.");
    Studio studio(EACH_RENDERER);
    studio.input.scene = {256, 128};
    studio.load(R"(
vec4 halves(vec2 fragCoord) {
    uint bits = min(uint(fragCoord.y) * 256u + uint(fragCoord.x), 0x7bffu);
    return unpackHalf2x16(bits | (0x7bffu - bits) << 16).xyyx * vec4(1, 1, -1, -1);
}
void mainImage(out vec4 color, in vec2 fragCoord) {
    bool kept = previous()" +
                place + R"() == halves(fragCoord);
    color = iFrame == 0 ? halves(fragCoord) : vec4(!kept, kept, 0, 1);
})");
    studio.draw();
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("a shader gives the same picture on the plain path as with the extension") {
    const auto second_picture = [](const std::string& renderer) {
        Studio studio(renderer, {.pools = {pool_of("dots", 9, {"x", "y", "radius"})}});
        studio.spawn("dots", {0.3F, -0.2F, 0.5F});
        studio.input.scene = {75, 42};
        studio.load(R"(
void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    color = .3 * previous(fragCoord).gbra + vec4(p, 9. * fwidth(p.x * p.y), 1);
    each(dots, d, p) color.b += length(p - d.xy);
})");
        CHECK(!(renderer.ends_with(":plain") && studio.renderer.device().llvmpipe));
        studio.draw();
        return studio.draw();
    };
    const std::string renderer = GENERATE("gl", "vk");
    CHECK(largest_difference(second_picture(renderer + ":plain"), second_picture(renderer)) <= 1);
}

TEST_CASE("previous follows a fragCoord that the shader has changed") {
    const std::string change =
        GENERATE("fragCoord.y += 1.;", "raise(fragCoord);", "++(fragCoord).y;");
    Studio studio(EACH_RENDERER);
    studio.load("void raise(inout vec2 p) { p.y++; }\n"
                "void mainImage(out vec4 color, vec2 fragCoord) {" +
                change +
                "color = previous(fragCoord);"
                "if (iFrame == 0) color.g = float(int(gl_FragCoord.y) == 9); }");
    CHECK(pixel_at(studio.draw(), 0, 9) == green);
    CHECK(pixel_at(studio.draw(), 0, 8) == green);
}

TEST_CASE("the library's functions mean what the manual says") {
    Studio studio(EACH_RENDERER);
    studio.input.view = {10, 20, 2};
    studio.load("#define IS(a, b) (distance(a, b) < 1e-3)\n" + checking(R"(
        IS(game_point(vec2(32, 36)), vec2(10, 20.5)) && IS(screen_point(vec2(32, 0)), vec2(0, -1)) &&
        IS(frag_point(game_point(fragCoord)), fragCoord) && IS(pixel, 1. / 36.) &&
        fill(-pixel) == 1. && fill(0.) == .5 && fill(pixel) == 0. && stroke(0., .2) == 1. &&
        glow(0., .1) == 1. && glow(.1, .1) == 0. && IS(rotate(vec2(1, 0), PI / 2.), vec2(0, 1)) &&
        IS(sd_circle(vec2(3, 4), 1.), 4.) && IS(sd_box(vec2(4, 6), vec2(1, 2)), 5.) &&
        IS(sd_ring(vec2(0, 2), 2., 1.), -.5) && IS(sd_segment(vec2(1), vec2(0), vec2(5, 0)), 1.) &&
        IS(sd_triangle(vec2(0, 2), 2.), 0.) && IS(sd_triangle(vec2(0), 2.), -1.) &&
        IS(sd_diamond(vec2(1, .5), vec2(2, 1)), 0.) && IS(sd_hexagon(vec2(0, 2), 2.), 0.) &&
        IS(sd_ellipse(vec2(3, 0), vec2(3, 1)), 0.) && IS(sd_cross(vec2(0, 3), 2., 1.), 1.) &&
        IS(sd_polygon(vec2(-2, 0), 2., 4.), 0.) && IS(sd_polygon(vec2(1, -1), 2., 4.), 0.) &&
        IS(sd_star(rotate(vec2(0, 2), TAU / 5.), 2., 5.), 0.) && sd_star(vec2(0, -1), 2., 5.) > 0. &&
        smooth_min(1., 1., .4) < 1. && smooth_min(1., 3., .4) == 1. && smooth_max(1., 1., .4) > 1. &&
        IS(rgb(0xff3300), vec3(1, .2, 0)) && IS(hsv(1. / 3., 1., .5), vec3(0, .5, 0)) &&
        IS(palette(0.).r, 1.) && tone_map(vec3(50)).r <= 1. && IS(tone_map(vec3(.1)), vec3(.1)) &&
        abs(noise(fragCoord) - .5) <= .5 && abs(fbm(fragCoord) - .5) <= .5 &&
        abs(noise(fragCoord.xyx) - noise(fragCoord.xyx + 1e-3)) < .01 &&
        hash(fragCoord) != hash(fragCoord + 1.) && stars(fragCoord, 9.) >= 0.)"));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("the user's names win over the engine's") {
    Studio studio("gl:plain", values_layout());
    studio.load(R"(
#define TAU 6.
const float PI = 3.;
float pixel = 7., glow = 2.;
float noise(vec2 p) { return 5.; }
vec3 fill(vec3 paint) { return paint; }
float each(float x) { return x + 1.; }
struct Other { float score; };
float score_of(Other game) { return game.score; }
)" + checking("PI + TAU + pixel + glow == 18. && noise(vec2(0)) == 5. && fbm(fragCoord) <= 1. &&"
              "fill(vec3(4)).x == 4. && fill(-1.) == 1. && glow(0., 1.) == 1. && each(1.) == 2. &&"
              "score_of(Other(3.)) == 3. && game.score == 0."));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("an image is a sampler, upright, and sprite draws it") {
    const std::vector<std::uint8_t> red_over_green = {255, 0, 0, 255, 0, 255, 0, 255};
    const GameFiles files(Files{{"art.png", render::encode_png({1, 2}, red_over_green)}});
    const auto image = render::load_image(files, "art.png");
    Studio studio(EACH_RENDERER);
    studio.script.images = {{"unused", image}, {"sample", image, false}, {"in", image}};
    studio.load(checking("texture(sample, vec2(.5, .6)) == vec4(1, 0, 0, 1) &&"
                         "sprite(sample, vec2(0, -.5), 1.) == vec4(0, 1, 0, 1) &&"
                         "sprite(sample, vec2(.6, 0), 1.).a == 0. &&"
                         "sprite(sample, vec2(0), 1., vec2(1, 2), 0.).r == 1."));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("an image that cannot be used is refused with the reason") {
    const auto load = [](std::string bytes) {
        render::load_image(GameFiles(Files{{"art.png", std::move(bytes)}}), "art.png");
    };
    const auto strip = [](std::uint32_t width) {
        return render::encode_png({width, 1}, std::vector<std::uint8_t>(std::size_t{width} * 4));
    };
    CHECK_THROWS_WITH(load("GIF89a"), ContainsSubstring("not a PNG"));
    CHECK_THROWS_WITH(load(strip(100).substr(0, 50)), ContainsSubstring("damaged"));
    CHECK_NOTHROW(load(strip(render::max_image_side)));
    CHECK_THROWS_WITH(load(strip(render::max_image_side + 1)), ContainsSubstring("at most 8192"));
}

TEST_CASE("world gives the 3D layer's colour and depth") {
    Studio studio(EACH_RENDERER);
    const std::array<render::WorldVertex, 3> left_half = {
        {{0, -9, 0.25F, 0xffff0000}, {0, 9, 0.25F, 0xffff0000}, {-9, 0, 0.25F, 0xffff0000}}};
    studio.input.world = {.triangles = left_half, .eye = {1, 2, 3}, .focal = 2, .near = 0.5F};
    studio.load(checking(R"(fragCoord.x > 32. ? world(fragCoord) == vec4(0, 0, 0, 1e9) :
        distance(world(fragCoord), vec4(0, 0, 1, 2)) < 1e-3 && minimap(vec2(0)).r == 0. &&
        distance(world_to_screen(world_point(fragCoord)), vec3(screen_point(fragCoord), 2)) < 1e-3)"));
    CHECK(is_all(studio.draw(), green));
    CHECK(reads_world(studio.shader));
    CHECK(reads_minimap(studio.shader));
}

} // namespace
} // namespace afterglow::test
