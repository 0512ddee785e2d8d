// The 3D layer on both renderers.
#include "afterglow/render/image.hpp"
#include "afterglow/render/image_files.hpp"
#include "support/catch.hpp"
#include "support/process.hpp"

#include <numeric>
#include <sstream>

namespace afterglow::test {
namespace {

constexpr int picture_width = 192;
constexpr int picture_height = 108;

/// A red block across the wrap and a green one behind it that is drawn later. It prints
/// where the front of the red one shows.
constexpr std::string_view blocks_script = R"(
    array heights[32, 32];
    terrain { heights = heights, wrap = 1, water = -0.2, checker = 0.2 }
    mesh block = cube { glow = 1 };
    pool blocks[3] { x, y = 2, z, scale = 1, mesh = block, color, shadow = 1 }
    start {
        for (let i = 0; i < 32 * 32; i++) heights[i % 32, i / 32] = random(-0.6, 0.3);
        let red = spawn(blocks);
        red.x = 31;
        red.color = 0xff0000;
        let green = spawn(blocks);
        green.x = -1.5;
        green.z = -2;
        green.scale = 2;
        green.color = 0x00ff00;
    }
    look_at(1, 3, 6, 1, 1, 0, 1, 14);
    fog(50, 60);
    print(screen_x(31, 2, 0.5), screen_y(31, 2, 0.5));
)";

struct Shot {
    std::shared_ptr<const render::Image> image;
    float x = 0; ///< The point that the script printed.
    float y = 0;

    Shot(const ScratchFolder& game, const std::string& renderer, std::string_view file = ".") {
        const Outcome outcome =
            run_afterglow({"run", game / file, "--headless", "--ticks", "1", "--size", "192x108",
                           "--renderer", renderer, "--screenshot", game / "shot.png"});
        INFO(outcome.errors);
        REQUIRE(outcome.status == 0);
        std::istringstream(outcome.output) >> x >> y;
        image = render::load_image(GameFiles(game.path()), "shot.png");
    }

    std::array<int, 3> color_at_point() const {
        const auto column = static_cast<int>((picture_width + x * picture_height) / 2);
        const auto row = static_cast<int>((y + 1) * picture_height / 2);
        const std::uint8_t* pixel = &image->pixels.at((row * picture_width + column) * 4);
        return {pixel[0], pixel[1], pixel[2]};
    }
};

double mean_difference(const render::Image& first, const render::Image& second) {
    return std::inner_product(
               first.pixels.begin(), first.pixels.end(), second.pixels.begin(), 0.0, std::plus(),
               [](int a, int b) { return std::abs(a - b); }) /
           static_cast<double>(first.pixels.size());
}

} // namespace

TEST_CASE("a mesh shows the colour of its palette, which its cartridge holds too") {
    const ScratchFolder game;
    game.write("game.glow", R"(
        mesh panel = "art/panel.obj" { glow = 1 };
        pool things[1] { x, y, z, mesh = panel }
        start { spawn(things); }
        look_at(0, 0, 3, 0, 0, 0);
        fog(50, 100);
        print(0, 0);)");
    game.write("art/panel.obj", "mtllib panel.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0.75 0.5\n"
                                "usemtl a\nf 1/1 2/1 3/1\n");
    game.write("art/panel.mtl", "newmtl a\nmap_Kd palette.png\n");
    const std::array<std::uint8_t, 8> palette{0, 0, 0, 255, 200, 30, 30, 255};
    game.write("art/palette.png", render::encode_png({2, 1}, palette));
    REQUIRE(run_afterglow({"pack", game.path(), "-o", game / "game.cart"}).status == 0);
    std::filesystem::remove_all(game / "art");
    for (const char* renderer : {"gl:plain", "vk:plain", "gl", "vk"})
        CHECK(Shot(game, renderer, "game.cart").color_at_point() == std::array{200, 30, 30});
}

TEST_CASE("both renderers draw the world alike, nearest first, where the script says it is") {
    const ScratchFolder game;
    game.write("game.glow", blocks_script);
    const std::string path_taken = GENERATE(":plain", "");
    const Shot gl(game, "gl" + path_taken);
    const Shot vk(game, "vk" + path_taken);
    CHECK(gl.color_at_point() == std::array{255, 0, 0});
    CHECK(vk.color_at_point() == std::array{255, 0, 0});
    CHECK(mean_difference(*gl.image, *vk.image) < 0.1);
}

TEST_CASE("the shader finds the point of the world at a pixel") {
    const ScratchFolder game;
    game.write("game.glow", blocks_script);
    game.write("scene.glsl", R"(#include <afterglow.glsl>
        void mainImage(out vec4 color, in vec2 fragCoord) {
            color = vec4(step(distance(world_point(fragCoord), vec3(-1, 2, .5)), .08),
                         step(.9, world(fragCoord).r), step(.5, minimap(vec2(.5)).a), 1);
        })");
    CHECK(Shot(game, GENERATE("gl:plain", "vk:plain", "gl", "vk")).color_at_point() ==
          std::array{255, 255, 255});
}

} // namespace afterglow::test
