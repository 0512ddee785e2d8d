// A run with no display, sound device, pacing or saved values.
#include "afterglow/app/runtime/session.hpp"
#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include <future>

namespace afterglow::app {

int run_headless(const GameSource& source, const RunOptions& options) {
    Statistics statistics(options);
    const bool draws =
        !options.renderer.empty() || !options.screenshot.empty() || !options.video.empty();
    std::future<void> warming;
    if (draws)
        warming = std::async(std::launch::async, render::warm_up_shader_compiler);

    Diagnostics diagnostics;
    const std::shared_ptr<const Game> game = load_game(source, diagnostics);
    std::optional<render::Renderer> renderer;
    ReadyShader shader;
    if (game && draws) {
        renderer.emplace(render::RendererOptions{.name = options.renderer, .notify = notify});
        shader = prepare_shader(source, *game, *renderer, diagnostics);
    } else if (game && source.is_lone_shader()) {
        load_shader(source, *game, {}, diagnostics);
    }
    report(diagnostics);
    if (diagnostics.has_errors())
        return 1;

    constexpr std::int64_t fixed_date = 1'704'067'200; // The start of 2024.
    Session session(options, statistics, source, game, {.date = fixed_date});
    Simulation& simulation = session.simulation();
    session.collision_log().check_filter(*game->program->layout);
    const Canvas canvas = fit_canvas(output_size(options, *game), aspect_of(source, *game),
                                     options.scale.value_or(1));
    std::optional<Painter> painter;
    if (renderer) {
        painter.emplace(*renderer, session.date());
        painter->use(std::move(shader), *game);
    }

    vm::TickResult result;
    Input input;
    while (!session.is_over() && !result.quit) {
        const Input previous = std::exchange(input, session.replayed_input(input));
        if (const SavedValues* saved = session.replayed_saves())
            session.take_up_saves(*saved);
        result = session.tick(previous, input);
        if (result.fault)
            break;
        if (!painter)
            continue;
        const Stopwatch frame;
        painter->watch_input(input, canvas);
        painter->draw(simulation, canvas, true);
        if (statistics.wanted()) {
            renderer->wait();
            statistics.add_frame(frame.milliseconds());
        }
        session.capture().add_picture(*painter, simulation, 1);
    }
    const bool kept_to_replay =
        session.finish(painter ? &*painter : nullptr, renderer ? &*renderer : nullptr, canvas);
    return kept_to_replay && !result.fault ? 0 : 1;
}

} // namespace afterglow::app
