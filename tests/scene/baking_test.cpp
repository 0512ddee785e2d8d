// A shader that has been through a bundle.
#include "afterglow/render/shader_compiler.hpp"
#include "studio.hpp"

namespace afterglow::test {

TEST_CASE("a baked shader draws what a compiled one does") {
    const std::array<std::uint8_t, 4> orange = {255, 128, 0, 255};
    const Files files = {{"art.png", render::encode_png({1, 1}, orange)},
                         {"scene.glsl", R"(#include <afterglow.glsl>
#iChannel1 "art.png"
void mainImage(out vec4 color, in vec2 fragCoord) {
    vec2 p = game_point(fragCoord);
    color = .5 * previous(fragCoord) + .1 * dFdx(fragCoord.x);
    each(dots, d, p) color += sprite(iChannel1, p - vec2(d.x, d.y), d.radius) * game.SHARE;
})"}};
    Studio studio(EACH_RENDERER, {.pools = {pool_of("dots", 4, {"x", "y", "radius"})}});
    studio.script.constants = {{"SHARE", 0.4F}};
    studio.spawn("dots", {0, 0, 0.5F});
    const auto second_picture = [&] {
        studio.load(files);
        studio.draw();
        return studio.draw();
    };
    const render::Picture compiled = second_picture();
    CHECK(pixel_at(compiled, 32, 18) != pixel_at(compiled, 0, 0));
    studio.bakes = true;
    CHECK(largest_difference(second_picture(), compiled) == 0);
}

TEST_CASE("baking a wrong shader reports its errors once") {
    Diagnostics diagnostics;
    const GameFiles files(Files{{"scene.glsl", checking("unknown")}});
    CHECK(render::bake_shader(files, "scene.glsl", {}, diagnostics).empty());
    CHECK(diagnostics.error_count() == 1);
}

} // namespace afterglow::test
