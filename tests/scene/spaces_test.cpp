// Edges are one pixel soft in game space and in screen space, under any view.
#include "afterglow/render/image_files.hpp"
#include "studio.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

// The edge that all of these draw is a quarter of a pixel right of the centres of column 32.
constexpr std::string_view preamble = R"(
#define SCREEN (screen_point(f).x - 1.5 / 36.)
#define GAME (game_point(f).x - .75 * pixel)
struct Shape { float d; vec3 ink; };
float nearest;
float cover(float d) { return fill(d); }
float constant_cover(const float d) { return cover(d); }
void measure(vec2 p, out Shape shape) { shape.d = p.x - 1.5 / 36.; }
)";

TEST_CASE("fill and its kin use the pixel of the space that a distance is in") {
    const char* drawing = GENERATE(
        "c.rg = vec2(fill(SCREEN), fill(GAME));",
        "c.rg = vec2(fill(SCREEN, 0.), stroke(SCREEN + 5., 10.));",
        "c.rg = vec2(cover(GAME), constant_cover(SCREEN));",
        "float d = GAME; c.r = fill(d); d = SCREEN; c.g = fill(d);",
        "for (int i = 0; i < 2; i++) c[i] = fill(i == iFrame % 2 ? SCREEN : GAME);",
        "vec2 a = vec2(SCREEN), b = vec2(GAME); c.r = fill((iTime < 0. ? a : b).x);"
        "c.g = fill((iTime < 0. ? b : a).x);",
        "Shape s; measure(mat2(1) * screen_point(f), s); nearest = s.d; c.rg = "
        "vec2(fill(nearest));",
        "each(dots, o, game_point(f)) c.rg = vec2(fill(SCREEN - o.x), fill(GAME - o.x));",
        "c.rg = vec2(fill(SCREEN - screen_point(frag_point(vec2(0))).x));",
        "c.r = fill(min(GAME + 1e3, SCREEN)); c.g = fill(max(GAME, SCREEN - 1e3));",
        "c.r = fill(screen_point(f).x - .75 * screen_pixel);"
        "c.g = fill((f.x - .5 * iResolution.x - .75) * pixel);",
        "float screen_pixel = GAME, pixel = SCREEN; c.rg = vec2(fill(screen_pixel), fill(pixel));",
        "c.r = fill((2. * f.x - iResolution.x - 1.5) / iResolution.y);"
        "c.g = fill(GAME + min(SCREEN + 9., 0.));");
    Studio studio(EACH_RENDERER, {.pools = {pool_of("dots", 1, {"x", "y", "radius"})}});
    studio.spawn("dots", {0, 0, 1000});
    studio.load(fmt::format("{} void mainImage(out vec4 c, vec2 f) {{ {} }}", preamble, drawing));
    for (const float zoom : {2.0F / 180, 1.0F, 8.0F}) {
        INFO(drawing << " at zoom " << zoom);
        studio.input.view.zoom = zoom;
        const render::Picture picture = studio.draw();
        CHECK(pixel_at(picture, 31, 9) == Rgb{255, 255, 0});
        CHECK(pixel_at(picture, 32, 9) == Rgb{191, 191, 0});
        CHECK(pixel_at(picture, 33, 9) == black);
    }
}

TEST_CASE("a distance in pixels is in game space, which a view may make the same") {
    Studio studio(EACH_RENDERER);
    studio.load(
        "void mainImage(out vec4 c, vec2 f) { c.r = fill(f.x - .5 * iResolution.x - .75); }");
    studio.input.view.zoom = 2.0F / 36;
    CHECK(pixel_at(studio.draw(), 32, 9) == Rgb{191, 0, 0});
}

TEST_CASE("sprites and stars in screen space look the same under any view") {
    std::vector<std::uint8_t> pixels(std::size_t{32} * 32 * 4, 255);
    for (std::size_t index = 0; index < pixels.size(); index += 12)
        pixels[index] = 0;
    const GameFiles files(Files{{"art.png", render::encode_png({32, 32}, pixels)}});
    Studio studio(EACH_RENDERER);
    studio.script.images = {{"art", render::load_image(files, "art.png")}};
    studio.load(R"(
void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = screen_point(fragCoord);
    color.rgb = over(vec3(stars(p, 3.)), sprite(art, rotate(p, .5), .6));
})");
    const render::Picture unmoved = studio.draw();
    CHECK(pixel_at(unmoved, 32, 18)[1] == 255);
    for (const float zoom : {0.01F, 20.0F}) {
        studio.input.view = {5, 5, zoom};
        CHECK(largest_difference(studio.draw(), unmoved) == 0);
    }
}

} // namespace
} // namespace afterglow::test
