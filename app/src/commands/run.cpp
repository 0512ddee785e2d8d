#include "afterglow/app/commands/commands.hpp"

#include "afterglow/app/live/live_tools.hpp"
#include "afterglow/core/terminal.hpp"
#include "afterglow/desktop/headless.hpp"
#include "afterglow/platform/drivers.hpp"
#include "afterglow/platform/process.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include <future>

namespace afterglow::app {
namespace {

int run_without_window(const GameSource& source, const desktop::RunOptions& options,
                       player::Statistics& statistics) {
    Diagnostics diagnostics;
    const std::shared_ptr<const player::Game> game = bake_game(source, diagnostics);
    // The shader is all that there is to such a game, so it is checked even if nothing is drawn.
    if (game && game->is_lone_shader && !desktop::draws_headless(options))
        bake_shader(source, *game, render::Device(), diagnostics);
    report(diagnostics);
    if (diagnostics.has_errors())
        return 1;
    return desktop::run_headless(options, statistics, game, [&](render::Renderer& renderer) {
        Diagnostics of_shader;
        player::ReadyShader shader = bake_shader(source, *game, renderer, of_shader);
        report(of_shader);
        return shader;
    });
}

/// A game with errors gets its window all the same, and begins when they are mended. A cartridge
/// cannot be mended.
int run_live(const GameSource& source, const desktop::RunOptions& options,
             player::Statistics& statistics) {
    const bool is_cartridge = source.program != nullptr;
    Reloader reloader(source);
    report(reloader.first_diagnostics());
    if (!reloader.first_game() && is_cartridge)
        return 1;

    const std::shared_ptr<const player::Game> first =
        reloader.first_game() ? reloader.first_game() : placeholder_game(source);
    desktop::WindowShell shell(options, *first);
    Build build = reloader.build(shell.renderer());
    const std::size_t reported = reloader.first_diagnostics().all().size();
    for (const Diagnostic& diagnostic : build.diagnostics.all().subspan(reported))
        report(diagnostic);
    if (!build.game && is_cartridge)
        return 1;

    player::Stage& stage =
        shell.begin(statistics, build.game ? std::move(build.game) : placeholder_game(source),
                    std::move(build.shader));
    LiveTools tools(shell, stage, reloader, build.diagnostics);
    return shell.run(tools);
}

} // namespace

int run_game(const GameSource& source, const desktop::RunOptions& options) {
    desktop::check_options(options);
    platform::catch_signals();
    player::Statistics statistics(!options.stats.empty());
    if (!options.headless)
        platform::skip_dead_keys();
    std::future<void> warming;
    if (!options.headless || desktop::draws_headless(options))
        warming = std::async(std::launch::async, render::warm_up_shader_compiler);
    return options.headless ? run_without_window(source, options, statistics)
                            : run_live(source, options, statistics);
}

} // namespace afterglow::app
