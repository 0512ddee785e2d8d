#include "afterglow/desktop/headless.hpp"

#include "afterglow/core/terminal.hpp"
#include "afterglow/desktop/capture.hpp"
#include "afterglow/platform/process.hpp"

#include <cstdio>
#include <utility>

namespace afterglow::desktop {

bool draws_headless(const RunOptions& options) {
    return !options.renderer.empty() || !options.screenshot.empty() || !options.video.empty();
}

int run_headless(const RunOptions& options, player::Statistics& statistics,
                 const std::shared_ptr<const player::Game>& game,
                 const std::function<player::ReadyShader(render::Renderer&)>& make_shader) {
    std::optional<render::Renderer> renderer;
    player::ReadyShader shader;
    if (draws_headless(options)) {
        renderer.emplace(render::RendererOptions{.name = options.renderer, .notify = notify});
        shader = make_shader(*renderer);
        if (!shader.shader)
            return 1;
    }

    constexpr std::int64_t fixed_date = 1'704'067'200; // The start of 2024.
    player::Session session(session_options(options), statistics, game, {.date = fixed_date});
    Capture capture(options, session);
    const player::Framing framing =
        player::fit_framing(output_size(options, *game), game->aspect(), options.scale.value_or(1));
    std::optional<player::Painter> painter;
    if (renderer) {
        painter.emplace(*renderer, session.date());
        painter->use(std::move(shader), *game);
    }

    vm::TickResult result;
    Input input;
    // A run whose output has been closed, as by `| head`, has nobody left to run for.
    while (!session.is_over() && !result.quit && !platform::stop_requested() &&
           std::ferror(stdout) == 0) {
        const Input previous = std::exchange(input, session.replayed_input(input));
        if (const SavedValues* saved = session.replayed_saves())
            session.load_saves(*saved);
        result = session.tick(previous, input);
        if (result.fault)
            break;
        capture.add_sound();
        if (!painter)
            continue;
        const Stopwatch frame;
        painter->watch_input(input, framing);
        painter->draw(session.simulation(), framing, true);
        if (statistics.wanted()) {
            renderer->wait();
            statistics.add_frame(frame.milliseconds());
        }
        capture.add_picture(*painter, 1);
    }
    capture.finish(painter ? &*painter : nullptr, framing);
    return session.has_left_replay() || result.fault ? 1 : 0;
}

} // namespace afterglow::desktop
