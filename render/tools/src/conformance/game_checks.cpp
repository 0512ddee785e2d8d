// Checks with shaders and frames as the engine makes them for a game.
#include "conformance/checks.hpp"

#include "afterglow/core/game_files.hpp"
#include "afterglow/render/frame_builder.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include <cmath>

namespace afterglow::render {
namespace {

void draw_game(Trial& trial, const std::string& source, const State* state) {
    const GameFiles files(std::map<std::string, std::string>{{"scene.glsl", source}});
    const ScriptNames script{.layout = state != nullptr ? state->shared_layout() : nullptr};
    const Device& device = trial.renderer.device();
    Diagnostics diagnostics;
    const Shader shader = compile_shader(files, "scene.glsl", script, device, diagnostics);
    if (!shader)
        throw Error(describe(diagnostics));
    FrameBuilder builder(device);
    builder.use(shader, script);
    trial.renderer.draw(trial.renderer.prepare(passes_of(shader)),
                        builder.build({.state = state,
                                       .scene = trial.frame.scene,
                                       .output = trial.frame.output,
                                       .viewport = trial.frame.viewport}));
}

State scattered_discs() {
    constexpr std::uint32_t count = 200;
    auto layout = std::make_shared<Layout>();
    layout->pools.push_back(
        {.name = "discs", .capacity = count, .fields = {{"x"}, {"y"}, {"radius"}}});
    layout->place();
    State state(layout, 0);
    state.begin_tick();
    const Pool& pool = layout->pools[0];
    for (std::uint32_t index = 0; index < count; ++index) {
        const Slot slot = state.spawn(pool);
        const auto step = static_cast<float>(index);
        state.column(pool.fields[0])[slot] = 1.8F * std::sin(step * 1.7F);
        state.column(pool.fields[1])[slot] = 1.2F * std::sin(step * 2.9F);
        state.column(pool.fields[2])[slot] = index == 0 ? 3 : 0.02F * (1 + index % 9);
    }
    return state;
}

} // namespace

void check_bins(Trial& trial) {
    trial.resize({100, 60});
    const State state = scattered_discs();
    // The first disc covers the picture, so the sum is nowhere 0. It also depends on the order.
    draw_game(trial, R"(#include <afterglow.glsl>
        #define ADD(sum, d) if (distance(p, vec2(d.x, d.y)) < d.radius) sum = sum * .5 + d.radius
        void mainImage(out vec4 color, in vec2 fragCoord) {
            vec2 p = game_point(fragCoord);
            float binned = 0., every = 0.;
            each(discs, d, p) { ADD(binned, d); }
            all_of(discs, d) { ADD(every, d); }
            color = vec4(abs(binned - every) < 1e-4, every > 0., 0, 1);
        })",
              &state);
    trial.expect_all({255, 255, 0}, "`each` visits the items that `all_of` does, in order");
}

void check_trails(Trial& trial) {
    const std::string head = "#include <afterglow.glsl>\nvoid mainImage(out vec4 c, vec2 p) ";
    draw_game(trial, head + "{ c = 0. * previous(p) + vec4(8, -2, .5, 4); }", nullptr);
    draw_game(trial, head + "{ c = previous(p).argb * vec4(.2, .1, -.1, 1); }", nullptr);
    trial.expect_all({204, 204, 51}, "a game's shader reads back its own pixel");
    draw_game(trial, head + "{ c = previous(p + .5).abgr; }", nullptr);
    trial.expect_all({128, 51, 204}, "a game's shader samples what another one wrote");
}

void check_derivatives(Trial& trial) {
    draw_game(trial, R"(
        void mainImage(out vec4 color, in vec2 fragCoord) {
            float slope = fragCoord.x * .2 - fragCoord.y * .4;
            color = vec4(dFdx(slope), -dFdy(slope), fwidth(slope), 1);
        })",
              nullptr);
    trial.expect_all({51, 102, 153}, "dFdx, dFdy and fwidth have the right signs and sizes");
}

} // namespace afterglow::render
