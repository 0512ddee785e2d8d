#include "afterglow/app/window/stage.hpp"

#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <random>

namespace afterglow::app {
namespace {

std::filesystem::path data_folder(const GameSource& source, const Game& game) {
    return platform::user_data_folder() / data_folder_name(id_of(source, game));
}

std::unique_ptr<SaveStore> open_saves(const GameSource& source, const RunOptions& options,
                                      const Build& build) {
    if (!build.game || !options.replay.empty())
        return nullptr;
    return std::make_unique<SaveStore>(data_folder(source, *build.game), report_as_warning);
}

Bindings bindings_for(const GameSource& source, const Game& game) {
    return load_bindings(std::array{platform::user_settings_folder() / "controls.txt",
                                    data_folder(source, game) / "controls.txt"});
}

} // namespace

Stage::Stage(const GameSource& source, const RunOptions& options, Statistics& statistics,
             Window& window, render::Renderer& renderer, const Build& build)
    : source_(source), options_(options), statistics_(statistics), window_(window),
      renderer_(renderer), has_game_(build.game != nullptr),
      saves_(open_saves(source, options, build)),
      session_(options, statistics, source, has_game_ ? build.game : empty_game(),
               {std::random_device()(), platform::local_seconds(), saved_values()}),
      painter_(renderer, session_.date()), controls_(bindings_for(source, *simulation().game())),
      auto_scale_(renderer.device().software) {
    if (has_game_)
        session_.collision_log().check_filter(simulation().state().layout());
    painter_.use(build.shader, *simulation().game());
    take_up_game();
    if (saves_)
        saves_->start_from(simulation().state());
    poll();
}

const SavedValues& Stage::saved_values() const {
    static const SavedValues none;
    return saves_ ? saves_->values() : none;
}

void Stage::take_up_game() {
    const Game& game = *simulation().game();
    window_.set_title(title_of(source_, game));
    if (!player_ &&
        std::ranges::any_of(game.sounds, [](const auto& sound) { return sound != nullptr; }))
        speaker_.emplace(player_.emplace());
    if (player_)
        player_->use(game.sounds);
}

bool Stage::is_over() const {
    return ended_ || window_.is_closing() || session_.is_over();
}

void Stage::poll() {
    render::Size output = window_.size();
    if (renderer_.window_kind() == render::WindowKind::own) {
        const render::Display display = renderer_.poll();
        output = display.size.empty() ? output_size(options_, *simulation().game()) : display.size;
        controls_.set_keys(display.keys);
        ended_ = ended_ || display.closed;
    } else {
        window_.read_gamepads(gamepads_);
        controls_.set_gamepads(gamepads_);
    }
    // A minimized window keeps its viewport, and with it the trails.
    if (output.empty() && !canvas_.viewport.size.empty()) {
        canvas_.output = output;
        return;
    }
    canvas_ = fit_canvas(output, aspect_of(source_, *simulation().game()),
                         options_.scale.value_or(auto_scale_.scale()));
}

void Stage::handle(const WindowEvent& event) {
    const auto* key = std::get_if<ButtonEvent>(&event);
    const bool pressed = key != nullptr && key->held && !key->repeat;
    if (pressed && (key->button == key_f1 + 10 || (key->button == key_enter && key->alt)))
        window_.set_fullscreen(!window_.is_fullscreen());
    else if (pressed && key->button == key_f1 + 11)
        take_screenshot();
    else
        controls_.handle(event, canvas_.viewport);
}

void Stage::take_screenshot() {
    std::filesystem::path file;
    std::error_code unreadable;
    for (int number = 1; file.empty() || std::filesystem::exists(file, unreadable); ++number)
        file = fmt::format("screenshot-{:03}.png", number);
    try {
        write_screenshot(file, painter_.read(simulation(), canvas_));
        notify("wrote " + file.string());
    } catch (const Error& error) {
        report_as_warning(error);
    }
}

bool Stage::catch_up_with_saves() {
    const bool resumes = std::exchange(is_rewound_, false) && saves_;
    const SavedValues* saved = resumes ? &saves_->values() : session_.replayed_saves();
    if (saved == nullptr)
        return false;
    session_.take_up_saves(*saved);
    if (saves_)
        saves_->start_from(simulation().state());
    return true;
}

std::optional<Diagnostic> Stage::tick(const std::optional<Input>& scripted) {
    Services& services = simulation().services();
    const Input previous = services.input;
    const bool by_player = !scripted && !session_.is_replaying();
    const Input played = controls_.next_input(previous);
    const Input input = by_player  ? played
                        : scripted ? *scripted
                                   : session_.replayed_input(previous);
    vm::TickResult result = session_.tick(previous, input);
    std::fflush(stdout);
    if (result.fault)
        return std::move(result.fault);

    ended_ = ended_ || result.quit;
    ++undrawn_.ticks;
    undrawn_.tick_seconds += session_.last_tick_ms() / 1000;
    painter_.watch_input(input, canvas_);
    if (player_)
        player_->play(services.sound);
    if (saves_ && by_player)
        saves_->update(simulation().state());
    if (services.picture.fullscreen.value_or(fullscreen_wish_) != fullscreen_wish_) {
        fullscreen_wish_ = !fullscreen_wish_;
        window_.set_fullscreen(fullscreen_wish_);
    }
    return std::nullopt;
}

void Stage::set_speed(float speed) {
    speed_ = speed;
    if (player_)
        player_->set_speed(speed);
}

bool Stage::present(const Decoration& decoration, bool fresh) {
    FrameCost cost = std::exchange(undrawn_, {0});
    if (canvas_.output.empty() && options_.video.empty())
        return false;
    if (cost.ticks == 0 && !fresh) {
        painter_.redraw(simulation(), canvas_, decoration);
        return false;
    }
    const Stopwatch stopwatch;
    painter_.draw(simulation(), canvas_, true, decoration);
    if (statistics_.wanted()) {
        renderer_.wait();
        statistics_.add_frame(stopwatch.milliseconds());
    }
    // On a GPU the time of the call is mostly a wait for the display.
    const double device_seconds = renderer_.device_milliseconds() / 1000;
    draw_seconds_ = renderer_.device().software || device_seconds == 0
                        ? std::max(stopwatch.seconds(), device_seconds)
                        : device_seconds;
    cost.draw_seconds = draw_seconds_;
    if (speed_ == 1 && cost.ticks > 0)
        auto_scale_.observe(cost, simulation().state().layout().rate);
    session_.capture().add_picture(painter_, simulation(), cost.ticks);
    return true;
}

void Stage::install(const Build& build) {
    if (build.game != simulation().game()) {
        // The inspector may have changed a saved value since the last tick.
        if (saves_ && !is_rewound_)
            saves_->update(simulation().state());
        const bool moves = !saves_ || saves_->folder() != data_folder(source_, *build.game);
        simulation().replace_game(build.game, saved_values());
        if (moves)
            move_to_data_folder(build);
        if (saves_)
            saves_->start_from(simulation().state());
        take_up_game();
    }
    painter_.use(build.shader, *build.game);
    if (!std::exchange(has_game_, true))
        restart();
}

void Stage::move_to_data_folder(const Build& build) {
    if (!has_game_)
        controls_ = Controls(bindings_for(source_, *build.game));
    // A save that is there already holds good. What it lacks, the run brings along.
    if (saves_ && is_rewound_)
        apply_saved(saved_values(), simulation().state());
    saves_ = open_saves(source_, options_, build);
    apply_saved(saved_values(), simulation().state());
}

void Stage::restart() {
    session_.restart(saved_values());
    is_rewound_ = false;
    if (saves_)
        saves_->start_from(simulation().state());
    painter_.forget_trails();
}

bool Stage::finish() {
    Canvas canvas = canvas_;
    if (canvas.output.empty())
        canvas = fit_canvas(canvas.viewport.size, std::nullopt, canvas.scale);
    return session_.finish(&painter_, &renderer_, canvas);
}

} // namespace afterglow::app
