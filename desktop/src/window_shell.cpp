#include "afterglow/desktop/window_shell.hpp"

#include "afterglow/core/terminal.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/desktop/save_folder.hpp"
#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

#include <random>

namespace afterglow::desktop {
namespace {

std::filesystem::path data_folder(const std::string& id) {
    return platform::user_data_folder() / data_folder_name(id);
}

} // namespace

WindowShell::WindowShell(const RunOptions& options, const player::Game& game)
    : options_(options), window_({.title = game.title(),
                                  .size = output_size(options, game),
                                  .follows_display_scale = !options.size,
                                  .fullscreen = options.fullscreen,
                                  .rate = game.program->layout->rate}),
      renderer_({.name = options.renderer,
                 .make_window = [this](render::WindowKind kind) { return window_.open(kind); },
                 .notify = notify}) {}

player::Stage& WindowShell::begin(player::Statistics& statistics,
                                  std::shared_ptr<const player::Game> game,
                                  player::ReadyShader shader) {
    player::StageOptions options{.session = session_options(options_),
                                 .seed = std::random_device()(),
                                 .date = platform::local_seconds(),
                                 .scale = options_.scale,
                                 .size = options_.size,
                                 .draws_out_of_sight = !options_.video.empty()};
    stage_.emplace(*this, renderer_, statistics, std::move(options), std::move(game),
                   std::move(shader));
    capture_.emplace(options_, stage_->session());
    return *stage_;
}

int WindowShell::run(player::Player& player) {
    const Stopwatch clock;
    for (double due = 0; !player.is_over() && !is_leaving();) {
        window_.wait(due - clock.seconds());
        due = player.frame(clock.seconds());
    }
    // A window that ends its run minimized still has a last picture, of the size that it had.
    player::Framing framing = stage_->framing();
    if (framing.output.empty())
        framing = player::fit_framing(framing.viewport.size, std::nullopt, framing.scale);
    capture_->finish(&stage_->painter(), framing);
    const bool failed =
        player.has_faulted() || !stage_->has_game() || stage_->session().has_left_replay();
    return failed ? 1 : 0;
}

bool WindowShell::is_leaving() const {
    return window_.is_closing() || platform::stop_requested();
}

audio::Player& WindowShell::sound() {
    if (!sound_)
        speaker_.emplace(sound_.emplace());
    return *sound_;
}

std::unique_ptr<player::SaveStorage> WindowShell::open_saves(const std::string& id) {
    return std::make_unique<SaveFolder>(data_folder(id), report_as_warning);
}

player::KeyBindings WindowShell::key_bindings(const std::string& id) {
    constexpr std::size_t max_bytes = 1 << 20;
    player::KeyBindings bindings = player::default_key_bindings();
    for (const std::filesystem::path& folder :
         {platform::user_settings_folder(), data_folder(id)}) {
        const std::filesystem::path file = folder / "controls.txt";
        try {
            std::error_code missing;
            if (std::filesystem::exists(file, missing))
                bindings =
                    player::read_key_bindings(read_file(file, max_bytes), file.string(), bindings);
        } catch (const Error& error) {
            report_as_warning(error);
        }
    }
    return bindings;
}

void WindowShell::save_screenshot(const render::Picture& picture) {
    std::filesystem::path file;
    std::error_code unreadable;
    for (int number = 1; file.empty() || std::filesystem::exists(file, unreadable); ++number)
        file = fmt::format("screenshot-{:03}.png", number);
    write_screenshot(file, picture);
    notify("wrote " + file.string());
}

} // namespace afterglow::desktop
