// The loop of a run in a window: events, then the ticks that are due, then at most one picture.
#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/app/window/director.hpp"
#include "afterglow/core/pacer.hpp"
#include "afterglow/platform/drivers.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include <future>

namespace afterglow::app {
namespace {

/// Returns false if a fault ended the run.
bool play(Stage& stage, Director& director) {
    constexpr double longest_wait = 1.0 / 60;
    Pacer pacer;
    Stopwatch clock;
    std::vector<WindowEvent> events;
    double wait = 0;
    while (!stage.is_over()) {
        stage.window().wait(wait);
        stage.poll();
        bool changed = false;
        events.clear();
        events.swap(stage.window().events());
        for (const WindowEvent& event : events) {
            const bool taken = director.handle(event);
            if (!taken)
                stage.handle(event);
            changed = changed || taken || std::holds_alternative<DamageEvent>(event);
        }
        director.update();

        const float speed = director.speed();
        const double rate = stage.simulation().state().layout().rate * speed;
        const double passed = clock.lap();
        stage.set_speed(speed);
        for (int due = speed > 0 ? pacer.advance(passed, rate) : 0; due > 0 && !stage.is_over();
             --due) {
            changed = true;
            if (!director.tick())
                return false;
            // Ticks that take longer than they last must not keep the picture from the screen.
            if (director.speed() == 0 || clock.seconds() > 0.1)
                break;
        }
        director.present(changed);
        wait =
            std::min(longest_wait, speed > 0 ? pacer.seconds_to_next(rate) - clock.seconds() : 1);
    }
    return true;
}

} // namespace

int run_in_window(const GameSource& source, const RunOptions& options, MakeDirector make_live) {
    Statistics statistics(options);
    platform::skip_dead_keys();
    const auto warming = std::async(std::launch::async, render::warm_up_shader_compiler);
    Reloader reloader(source);
    const std::shared_ptr<const Game> first =
        reloader.first_game() ? reloader.first_game() : empty_game();
    const bool can_be_mended = make_live != nullptr && !source.program;
    const std::size_t reported = reloader.first_diagnostics().all().size();
    report(reloader.first_diagnostics());
    if (!reloader.first_game() && !can_be_mended)
        return 1;

    Window window({.title = title_of(source, *first),
                   .size = output_size(options, *first),
                   .follows_display_scale = !options.size,
                   .fullscreen = options.fullscreen,
                   .rate = first->program->layout->rate});
    render::Renderer renderer(
        {.name = options.renderer,
         .make_window = [&](render::WindowKind kind) { return window.open(kind); },
         .notify = notify});
    Build build = reloader.build(renderer);
    for (const Diagnostic& diagnostic : build.diagnostics.all().subspan(reported))
        report(diagnostic);
    if (!build.game && !can_be_mended)
        return 1;

    Stage stage(source, options, statistics, window, renderer, build);
    const std::unique_ptr<Director> director = make_live != nullptr
                                                   ? make_live(stage, reloader, build)
                                                   : std::make_unique<Director>(stage);
    build = {};
    const bool ran = play(stage, *director);
    return stage.finish() && ran && stage.has_game() ? 0 : 1;
}

} // namespace afterglow::app
