// The program of a shipped game. It plays the bundle that lies beside it.
#include "afterglow/core/whole_file.hpp"
#include "afterglow/desktop/command_line.hpp"
#include "afterglow/desktop/headless.hpp"
#include "afterglow/desktop/shipped_game.hpp"
#include "afterglow/desktop/window_shell.hpp"
#include "afterglow/platform/drivers.hpp"
#include "afterglow/platform/modules.hpp"
#include "afterglow/platform/process.hpp"
#include "afterglow/player/bundle.hpp"

#include <limits>

namespace afterglow::desktop {
namespace {

player::Bundle read_shipped_bundle() {
    const std::filesystem::path folder = platform::program_folder();
    const std::filesystem::path file = folder / shipped_bundle;
    const std::string bytes = read_file(file, std::numeric_limits<std::size_t>::max());
    try {
        return player::read_bundle(bytes, GameFiles(folder / shipped_sounds));
    } catch (const Error& error) {
        throw Error(error.at({.file = file.string()}));
    }
}

int play_shipped_game(const RunOptions& options) {
    check_options(options);
    platform::catch_signals();
    platform::skip_dead_keys();
    player::Statistics statistics(!options.stats.empty());
    const player::Bundle bundle = read_shipped_bundle();
    const auto make_shader = [&](render::Renderer& renderer) {
        return player::prepare_shader(render::unpack_shader(bundle.shader, renderer.device()),
                                      renderer);
    };
    if (options.headless)
        return run_headless(options, statistics, bundle.game, make_shader);
    WindowShell shell(options, *bundle.game);
    player::Player player(shell.begin(statistics, bundle.game, make_shader(shell.renderer())));
    return shell.run(player);
}

} // namespace
} // namespace afterglow::desktop

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws here only if our own flags are wrong.
int main(int argument_count, char** arguments) {
    using namespace afterglow::desktop;
    RunOptions options;
    int status = 0;
    CLI::App program("A game made with Afterglow.",
                     std::filesystem::path(arguments[0]).filename().string());
    add_run_flags(program, options);
    program.footer("Keys: F11 fullscreen, F12 screenshot.");
    program.callback([&] { status = play_shipped_game(options); });
    const int failure = parse_and_run(program, argument_count, arguments);
    return failure != 0 ? failure : status;
}
