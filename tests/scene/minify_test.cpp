// The shader minifier. shadertoy_test.cpp also draws each of its shaders minified.
#include "afterglow/render/image_files.hpp"
#include "afterglow/render/minify.hpp"
#include "studio.hpp"

namespace afterglow::test {
namespace {

Files minified(const Files& files, const render::ScriptNames& script = {}) {
    return render::minify_shader(GameFiles(files), "scene.glsl", script);
}

TEST_CASE("minifying drops comments, spaces, includes and what is unused, and shortens names") {
    const Files files = minified({{"shapes.glsl", R"(
        #define HALF 0.50 // A comment.
        const float UNUSED = 1.0;
        float never_called(float value) { return value * UNUSED; }
        float halve(in float value) { return value * HALF - -0.0; })"},
                                  {"scene.glsl", R"(
        #include "shapes.glsl"
        void mainImage(out vec4 color, in vec2 place) {
            if (place.x > 10.0) { color.r = halve(iTime); } else { float unseen; }
        })"}});
    CHECK(files == Files{{"scene.glsl", "float A(float c){return c*.5- -0.;}"
                                        "void mainImage(out vec4 c,vec2 e){"
                                        "if(e.x>10.)c.r=A(iTime);else{float p;}}"}});
}

TEST_CASE("a minified game draws exactly the same picture") {
    const std::string png =
        render::encode_png({1, 1}, std::array<std::uint8_t, 4>{9, 80, 200, 255});
    const Files files = {{"art/dot.png", png},
                         {"parts/blur.glsl", R"(
        #iChannel1 "../art/dot.png" nearest repeat
        void mainImage(out vec4 sum, vec2 at) { sum = texture(iChannel1, at) * at.x / 64.; })"},
                         {"scene.glsl", R"(
        #include <afterglow.glsl>
        #iChannel2 "parts/blur.glsl"
        struct Paint { vec3 tint; float radius; };
        float calls, radius = .3, side_effect = ++calls;
        vec3 fill(Paint paint, float d) { return paint.tint * fill(d - paint.radius); }
        void mainImage(out vec4 color, in vec2 fragCoord) {
            vec2 dots = game_point(fragCoord);
            float outer = radius * calls * game.radius;
            color = texture(iChannel2, fragCoord / iResolution.xy) * texture(c, dots);
            if (dots.y > -.1) { each(dots, dot, dots) if (dot.x > 0.) {
                float radius = radius + dot.radius, length = length(dots - dot.xy);
                color.rgb += fill(Paint(vec3(outer), radius * .3), length);
            } } else { color.b += pixel; }
        }
        void finish(inout vec4 shown, vec2 at) { shown.g += calls * .1; })"}};
    Studio studio("gl:plain", {.arrays = {{.name = "radius", .initial = {2}}},
                               .pools = {pool_of("dots", 4, {"x", "y", "radius"})}});
    studio.script.images = {{"c", render::load_image(GameFiles(files), "art/dot.png")}};
    studio.spawn("dots", {0.5F, 0.2F, 0.4F});
    studio.load(files, "scene.glsl");
    const render::Picture original = studio.draw();
    CHECK(pixel_at(original, 41, 21)[0] > 150);

    const Files small = minified(files, studio.script);
    INFO(small.at("scene.glsl"));
    CHECK(small.size() == 3);
    studio.load(small, "scene.glsl");
    CHECK(largest_difference(original, studio.draw()) == 0);
    CHECK(minified(small, studio.script) == small);
}

} // namespace
} // namespace afterglow::test
