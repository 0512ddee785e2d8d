// Checks of how the shown image and the overlay become the output.
#include "conformance/checks.hpp"

#include <algorithm>

namespace afterglow::render {
namespace {

struct OverlayRectangles {
    std::vector<OverlayVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<OverlayBatch> batches;

    void add(Rectangle place, std::uint32_t color, std::uint32_t texture, Rectangle scissor) {
        batches.push_back({static_cast<std::uint32_t>(indices.size()), 6, texture, scissor});
        for (const std::uint32_t corner : {0, 1, 2, 1, 2, 3})
            indices.push_back(vertices.size() + corner);
        for (const float v : {0.F, 1.F}) {
            for (const float u : {0.F, 1.F}) {
                vertices.push_back(
                    {place.x + u * place.size.width, place.y + v * place.size.height, u, v, color});
            }
        }
    }
};

} // namespace

void check_overlay(Trial& trial) {
    const std::uint8_t half_covered[] = {128, 128, 128, 128, 128, 128}; // Rows have no padding.
    const std::uint8_t red_over_white[] = {255, 0, 0, 255, 255, 255, 255, 255};
    const Texture textures[] = {{201, {3, 2}, TextureFormat::coverage, half_covered},
                                {202, {1, 2}, TextureFormat::rgba, red_over_white}};
    constexpr Rectangle beyond{-50, -50, {200, 200}};
    OverlayRectangles overlay;
    overlay.add({0, 0, {4, 8}}, 0xffffffff, 1, beyond);
    overlay.add({2, 0, {4, 2}}, 0xff00ff00, 0, beyond);
    overlay.add({10, 0, {10, 12}}, 0x80ffffff, 0, {12, 1, {2, 3}});
    overlay.add({0, 0, {20, 12}}, 0xffffffff, 1, {30, 0, {5, 5}});
    trial.frame.textures = textures;
    trial.frame.overlay = {overlay.vertices, overlay.indices, overlay.batches};
    trial.draw(trial.prepare({{"color = vec4(0, 0, .8, 0);"}}));
    trial.look();
    trial.expect(0, 0, {255, 0, 0}, "the overlay's origin is at the top left");
    trial.expect(0, 7, {255, 255, 255}, "the overlay's texture is the right way up");
    trial.expect(0, 8, {0, 0, 204}, "the scene shows beside the overlay");
    trial.expect(5, 0, {0, 128, 102}, "coverage blends");
    trial.expect(3, 0, {127, 128, 0}, "batches are drawn in order");
    trial.expect(13, 3, {64, 64, 217}, "a vertex's alpha blends, inside the scissor");
    trial.expect(13, 4, {0, 0, 204}, "nothing is drawn below the scissor");
    trial.expect(14, 3, {0, 0, 204}, "nothing is drawn beside the scissor");
    trial.frame.overlay = {};
    trial.expect_all({0, 0, 204}, "the overlay leaves no mark on the shown image");
}

void check_resize(Trial& trial) {
    const Program program =
        trial.prepare({{"color = value > 0. ? vec4(uv, 0, 1) : texelFetch(input0, pixel, 0);",
                        {{InputKind::target, 0}},
                        0}});
    // The gradient over `size` pixels, which ends half a pixel of the first scene from each edge.
    const auto gradient = [](int x, int y, Size size) {
        const auto part = [](float place, float side, float first_side) {
            const float margin = 0.5F / first_side;
            return static_cast<int>(std::clamp((place + 0.5F) / side, margin, 1 - margin) * 255);
        };
        return Shade{part(x, size.width, Trial::usual_size.width),
                     255 - part(y, size.height, Trial::usual_size.height), 0};
    };
    trial.draw(program, 1);
    trial.frame.output = {150, 90};
    trial.frame.viewport = {10, 3, {130, 78}};
    trial.draw(program);
    trial.expect_all(
        [&](int x, int y) {
            const bool inside = x >= 10 && x < 140 && y >= 3 && y < 81;
            return inside ? gradient(x - 10, y - 3, {130, 78}) : Shade{};
        },
        "the scene is stretched smoothly over the viewport, between black bars");
    trial.resize({50, 31});
    trial.draw(program);
    trial.expect_all(
        [&](int x, int y) {
            return gradient(x, y, {50, 31});
        },
        "targets are resampled when the scene's size changes");
    trial.frame.output = {};
    trial.draw(program);
    trial.resize({1, 1});
    trial.draw(program);
    trial.expect_all({128, 128, 0}, "drawing goes on after the window was minimized");
}

void check_read_back(Trial& trial) {
    const Program program = trial.prepare({{"color = vec4(value, 7, -7, 0);"}});
    trial.resize({67, 3});
    trial.draw(program, 0.2F);
    trial.draw(program, 0.4F);
    trial.expect_all({102, 255, 0}, "the latest picture is read back, clamped and opaque");
    trial.renderer.wait();
    trial.expect_all({102, 255, 0}, "reading back twice gives the same");
    trial.resize({5, 70});
    trial.expect_all({102, 255, 0}, "a picture can be read back at another size");
}

} // namespace afterglow::render
