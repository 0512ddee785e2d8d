// `sprite` at every scale: no fringe, no seams between tiles, and nothing of the next frame.
#include "afterglow/render/image_files.hpp"
#include "studio.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>

namespace afterglow::test {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

constexpr Rgb white = {255, 255, 255};

/// `paint` is given a column, and a row from the top.
std::string png_of(render::Size size, const std::function<Rgba(int, int)>& paint) {
    std::vector<std::uint8_t> pixels;
    for (int y = 0; y < static_cast<int>(size.height); ++y)
        for (int x = 0; x < static_cast<int>(size.width); ++x)
            std::ranges::copy(paint(x, y), std::back_inserter(pixels));
    return render::encode_png(size, pixels);
}

std::shared_ptr<const render::Image> image_of(const std::string& png) {
    return render::load_image(GameFiles(Files{{"art.png", png}}), "art.png");
}

std::shared_ptr<const render::Image> plain_image(Rgba color) {
    return image_of(png_of(
        {16, 16}, [&](int, int) { return color; }));
}

/// White, in transparent black, with a rim of black that is all but transparent.
std::string disc_png(std::uint32_t side) {
    return png_of(
        {side, side},
        [&](int x, int y) {
            const double away = std::hypot(x - side / 2.0, y - side / 2.0) / side;
            return away < 0.3 ? Rgba{255, 255, 255, 255} : Rgba{0, 0, 0, away < 0.4};
        });
}

/// `drawing` lays things over `c`, at `p`.
std::string scene_of(std::string_view ground, std::string_view drawing) {
    return fmt::format("void mainImage(out vec4 color, in vec2 fragCoord) {{"
                       "vec2 p = game_point(fragCoord); vec3 c = vec3({}); {} color.rgb = c; }}",
                       ground, drawing);
}

std::pair<int, int> range_of(const render::Picture& picture, std::size_t channel) {
    std::pair<int, int> range = {255, 0};
    for (std::size_t index = channel; index < picture.pixels.size(); index += 4) {
        range = {std::min<int>(range.first, picture.pixels[index]),
                 std::max<int>(range.second, picture.pixels[index])};
    }
    return range;
}

/// From far to near, and never twice at the same part of a pixel.
std::vector<render::View> many_views() {
    std::vector<render::View> views;
    for (int step = 0; step < 40; ++step) {
        const auto number = static_cast<float>(step);
        views.push_back({0.0013F * number, -0.0007F * number, 0.06F * std::pow(1.15F, number)});
    }
    return views;
}

TEST_CASE("the colour of transparent texels does not show around a sprite") {
    Studio studio(EACH_RENDERER);
    studio.script.images = {{"small", image_of(disc_png(16))}};
    studio.load({{"large.png", disc_png(250)},
                 {"scene.glsl",
                  "#include <afterglow.glsl>\n#iChannel1 \"large.png\"\n" + scene_of("1, 1, 0", R"(
        c = over(c, sprite(small, rotate(p - .2, .4), .6));
        c = over(c, sprite(iChannel1, p + .2, .6));)")}});
    for (const render::View view : many_views()) {
        INFO(view.zoom);
        studio.input.view = view;
        const render::Picture picture = studio.draw();
        CHECK(range_of(picture, 0).first >= 253); // Each rim takes 1.
        CHECK(range_of(picture, 2).second > 0);
    }
}

TEST_CASE("tiles meet with no seam and no overlap") {
    const bool smooth = GENERATE(false, true);
    const std::string drawing =
        GENERATE("each(tiles, t, p) c = over(c, sprite(art, p - t.xy, .2));",
                 "p = rotate(p, .3); all_of(tiles, t) c = over(c, sprite(art, p - t.xy, .2));",
                 "c = over(c, sprite(art, mod(p, .4) - .2, .2));");
    Studio studio(EACH_RENDERER, {.pools = {pool_of("tiles", 256, {"x", "y", "radius"})}});
    for (int row = -8; row < 8; ++row) {
        for (int column = -8; column < 8; ++column)
            studio.spawn("tiles", {static_cast<float>(column) * 0.4F + 0.2F,
                                   static_cast<float>(row) * 0.4F + 0.2F, 0.3F});
    }
    studio.script.images = {{"art", plain_image({}), smooth}};
    studio.load(scene_of("0", drawing));
    studio.input.scene = {60, 40};

    for (const std::uint8_t alpha : {255, 102}) {
        studio.script.images[0].image = plain_image({255, 255, 255, alpha});
        studio.builder.use(studio.shader, studio.script);
        // The first two put edges exactly on the centres of pixels.
        for (const render::View view : {render::View{0.025F, 0.025F, 1},
                                        {0, 0, 0.9375F},
                                        {0.005F, 0.005F, 1},
                                        {0.31F, -0.17F, 0.77F},
                                        {0.4F, 0.39F, 31}}) {
            INFO(drawing << " smooth " << smooth << " zoom " << view.zoom << " at " << view.x);
            studio.input.view = view;
            CHECK(is_all(studio.draw(), {alpha, alpha, alpha}));
        }
    }
}

TEST_CASE("opaque tiles have no seams far from the origin") {
    Studio studio(EACH_RENDERER);
    studio.script.images = {{"art", plain_image({255, 255, 255, 255}), false}};
    studio.load(scene_of("0", "c = over(c, sprite(art, mod(p, .3) - .15, .15));"));
    for (const render::View view : many_views()) {
        studio.input.view = {view.x + 9000, view.y - 700, view.zoom};
        CHECK(is_all(studio.draw(), white));
    }
}

TEST_CASE("a sprite that is not smooth covers as many pixels wherever it stands") {
    Studio studio(EACH_RENDERER);
    studio.script.images = {{"art", plain_image({255, 255, 255, 255}), false}};
    studio.load(scene_of("0", "c = over(c, sprite(art, p, 8.));"));
    for (const float place : {0.0F, 0.25F, 0.5F, -0.5F, 0.9F}) {
        studio.input.view = {place, place, 2.0F / 36};
        CHECK(count_pixels(studio.draw(), white) == 16 * 16);
    }
}

TEST_CASE("a sprite that has shrunk to nothing leaves no dot") {
    Studio studio(EACH_RENDERER);
    studio.script.images = {{"art", plain_image({255, 255, 255, 255})}};
    studio.load(scene_of("0, 1, 0", "c = over(c, sprite(art, p - .4 * pixel, 0. - 9. * iTime));"));
    CHECK(is_all(studio.draw(), green));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("a frame shows nothing of those around it") {
    const auto frame = GENERATE(render::Size{32, 32}, render::Size{25, 37}, render::Size{3, 3});
    const bool smooth = GENERATE(false, true);
    Studio studio(EACH_RENDERER);
    const std::string sheet = png_of({frame.width * 5, frame.height * 3}, [&](int x, int y) {
        const bool chosen = x / frame.width == 3 && y / frame.height == 1;
        return chosen ? Rgba{0, 255, 0, 255} : Rgba{255, 0, 0, 255};
    });
    studio.script.images = {{"art", image_of(sheet), smooth}};
    studio.load(scene_of("0", "c = over(c, sprite(art, rotate(p, .2), .7, vec2(5, 3), 8.));"));
    for (const render::View view : many_views()) {
        INFO(frame.width << " zoom " << view.zoom);
        studio.input.view = view;
        const render::Picture picture = studio.draw();
        CHECK(range_of(picture, 0).second == 0);
        CHECK(range_of(picture, 1).second == 255);
    }
}

TEST_CASE("a sprite's edge takes nothing from the opposite one, even if its image repeats") {
    Studio studio(EACH_RENDERER);
    const auto green_then_red = image_of(png_of({8, 8}, [](int x, int) {
        return x < 4 ? Rgba{0, 255, 0, 255} : Rgba{255, 0, 0, 255};
    }));
    studio.script.images = {{"art", green_then_red, true, true}};
    studio.load(scene_of("0", "c = over(c, sprite(art, p, 1.));"));
    CHECK(pixel_at(studio.draw(), 14, 18) == green);
}

TEST_CASE("a smooth sprite is exact at its own size, and averaged when it is small") {
    Studio studio(EACH_RENDERER);
    studio.script.images = {
        {"art", image_of(png_of({60, 30}, [](int x, int y) {
             return Rgba{0, static_cast<std::uint8_t>((x + y) % 2 * 255), 0, 255};
         }))}};
    studio.load(scene_of("0", "c = over(c, sprite(art, p, 15., vec2(2, 1), 1.));"));
    studio.input.view.zoom = 2.0F / 36;
    const render::Picture whole = studio.draw();
    CHECK(count_pixels(whole, green) == 450);
    CHECK(count_pixels(whole, black) == whole.size.area() - 450);
    studio.input.view.zoom /= 3.3F;
    CHECK(std::abs(range_of(studio.draw(), 1).second - 128) <= 3);
}

TEST_CASE("an image may be handed to functions that draw it, sample it or do both") {
    Studio studio(EACH_RENDERER);
    const auto faint = plain_image({255, 0, 255, 51});
    studio.script.images = {{"art", faint}, {"sharp", faint, false}, {"data", plain_image({255})}};
    studio.load(R"(
#define IS(a, b) (distance(a, b) < 1e-3)
#define DRAW(image) sprite((image), vec2(0), 1.)
const vec4 FAINT = vec4(1, 0, 1, .2);
vec4 draw(float, sampler2D);
vec4 read(sampler2D image) { return texture(image, vec2(.5)); }
vec4 both(const in sampler2D data) { return .5 * (read(data) + draw(1., data)); }
vec4 draw(float size, sampler2D image) { return size * DRAW(image); }
vec4 draw(float size, vec4 color) { return color; }
vec4 sprite(sampler2D image, vec2 p, vec2 size) { return sprite(image, p / size, 1.); }
vec4 early = DRAW(art);
vec4 shadowed(vec4 sharp) {
    { vec4 art = sharp; sharp = draw(1., art); }
    return min(draw(1., sharp), draw(1., art));
}
)" + checking(R"(IS(draw(1., art), FAINT) && IS(draw(1., sharp), FAINT) && IS(both(art), FAINT) &&
        IS(draw(1., FAINT), FAINT) && IS(read(art), FAINT) && read(data) == vec4(1, 0, 0, 0) &&
        IS(early, FAINT) && IS(shadowed(FAINT), FAINT) &&
        DRAW(data).a == 0. && IS(sprite(art, vec2(0), vec2(1)), FAINT))"));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("an image that is only drawn counts once towards the limit") {
    Studio studio("gl:plain");
    std::string drawing;
    for (std::uint32_t number = 0; number < 24; ++number) {
        studio.script.images.push_back(
            {fmt::format("art{}", number), plain_image({0, 255, 0, 255})});
        drawing += fmt::format("c = over(c, draw(art{}));", number);
    }
    studio.load("vec4 draw(sampler2D image) { return sprite(image, vec2(0), 1.); }" +
                scene_of("0", drawing));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("previous does not count towards the limit on images") {
    Studio studio(EACH_RENDERER);
    std::string sampling = "c = previous(fragCoord).rgb;";
    for (std::uint32_t number = 0; number < 24; ++number) {
        studio.script.images.push_back(
            {fmt::format("art{}", number), plain_image({0, 255, 0, 255})});
        sampling += fmt::format("c += texture(art{}, vec2(.5)).rgb;", number);
    }
    studio.load(scene_of("0", sampling));
    CHECK(is_all(studio.draw(), green));
    studio.script.images.push_back({"extra", plain_image({0, 255, 0, 255})});
    const std::string too_many = scene_of("0", sampling + "c += texture(extra, vec2(.5)).rgb;");
    CHECK_THAT(
        messages_for({{"scene.glsl", "#include <afterglow.glsl>\n" + too_many}}, studio.script),
        ContainsSubstring("at most 24 images"));
}

} // namespace
} // namespace afterglow::test
