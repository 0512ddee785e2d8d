#include "afterglow/player/stage.hpp"

#include "afterglow/core/terminal.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace afterglow::player {
namespace {

constexpr Button fullscreen_key = key_f1 + 10;
constexpr Button screenshot_key = key_f1 + 11;

std::optional<Saves> open_saves(Shell& shell, const SessionOptions& options, const Game& game) {
    if (game.is_placeholder || options.replays())
        return std::nullopt;
    return Saves(shell.open_saves(game.id()));
}

} // namespace

Stage::Stage(Shell& shell, render::Renderer& renderer, Statistics& statistics, StageOptions options,
             std::shared_ptr<const Game> game, ReadyShader shader)
    : shell_(shell), renderer_(renderer), options_(std::move(options)),
      saves_(open_saves(shell, options_.session, *game)),
      session_(std::move(options_.session), statistics, std::move(game),
               {options_.seed, options_.date, saved_values()}),
      painter_(renderer, session_.date()), controls_(shell.key_bindings(simulation().game()->id())),
      auto_scale_(renderer.device().software) {
    painter_.use(std::move(shader), *simulation().game());
    show_game_to_shell();
    reset_save_baseline();
    poll();
}

void Stage::reset_save_baseline() {
    if (saves_)
        saves_->start_from(simulation().state());
}

const SavedValues& Stage::saved_values() const {
    static const SavedValues none;
    return saves_ ? saves_->values() : none;
}

void Stage::show_game_to_shell() {
    const Game& game = *simulation().game();
    shell_.set_title(game.title());
    if (std::ranges::any_of(game.sounds, [](const auto& sound) { return sound != nullptr; }))
        sound_ = &shell_.sound();
    if (sound_ != nullptr)
        sound_->use(game.sounds);
}

void Stage::poll() {
    render::Size output = shell_.size();
    if (renderer_.window_kind() == render::WindowKind::own) {
        const render::Display display = renderer_.poll();
        output = display.size.empty() ? options_.size.value_or(usual_size(*simulation().game()))
                                      : display.size;
        controls_.set_keys(display.keys);
        ended_ = ended_ || display.closed;
    } else {
        shell_.read_gamepads(gamepads_);
        controls_.set_gamepads(gamepads_);
    }
    // A minimized window keeps its viewport, and with it the trails.
    if (output.empty() && !framing_.viewport.size.empty()) {
        framing_.output = output;
        return;
    }
    framing_ = fit_framing(output, simulation().game()->aspect(),
                           options_.scale.value_or(auto_scale_.scale()));
}

void Stage::handle(const Event& event) {
    const auto* key = std::get_if<ButtonEvent>(&event);
    const bool pressed = key != nullptr && key->held && !key->repeat;
    if (pressed && (key->button == fullscreen_key || (key->button == key_enter && key->alt)))
        shell_.set_fullscreen(!shell_.is_fullscreen());
    else if (pressed && key->button == screenshot_key)
        take_screenshot();
    else
        controls_.handle(event, framing_.viewport);
}

void Stage::take_screenshot() {
    try {
        shell_.save_screenshot(painter_.read(simulation(), framing_));
    } catch (const Error& error) {
        report_as_warning(error);
    }
}

bool Stage::catch_up_with_saves() {
    const bool resumes = std::exchange(is_rewound_, false) && saves_;
    const SavedValues* saved = resumes ? &saves_->values() : session_.replayed_saves();
    if (saved == nullptr)
        return false;
    session_.load_saves(*saved);
    reset_save_baseline();
    return true;
}

std::optional<Diagnostic> Stage::tick(const std::optional<Input>& scripted) {
    Services& services = simulation().services();
    const Input previous = services.input;
    const bool by_player = !scripted && !session_.is_replaying();
    // The controls are read in any case, so that taps do not pile up during a replay.
    Input input = controls_.next_input(previous);
    if (!by_player)
        input = scripted ? *scripted : session_.replayed_input(previous);
    vm::TickResult result = session_.tick(previous, input);
    std::fflush(stdout);
    if (result.fault)
        return std::move(result.fault);

    shell_.after_tick();
    ended_ = ended_ || result.quit;
    ++undrawn_.ticks;
    undrawn_.tick_seconds += session_.last_tick_ms() / 1000;
    painter_.watch_input(input, framing_);
    if (sound_ != nullptr)
        sound_->play(services.sound);
    if (saves_ && by_player)
        saves_->update(simulation().state());
    const std::optional<bool> asked = services.picture.fullscreen;
    if (asked && *asked != wants_fullscreen_) {
        wants_fullscreen_ = *asked;
        shell_.set_fullscreen(wants_fullscreen_);
    }
    return std::nullopt;
}

void Stage::set_speed(float speed) {
    speed_ = speed;
    if (sound_ != nullptr)
        sound_->set_speed(speed);
}

bool Stage::present(const Decoration& decoration, bool fresh) {
    FrameCost cost = std::exchange(undrawn_, {0});
    if (framing_.output.empty() && !options_.draws_out_of_sight)
        return false;
    if (cost.ticks == 0 && !fresh) {
        painter_.redraw(simulation(), framing_, decoration);
        return false;
    }
    const Stopwatch stopwatch;
    painter_.draw(simulation(), framing_, true, decoration);
    if (statistics().wanted()) {
        renderer_.wait();
        statistics().add_frame(stopwatch.milliseconds());
    }
    // On a GPU the time of the call is mostly a wait for the display.
    const double device_seconds = renderer_.device_milliseconds() / 1000;
    draw_seconds_ = renderer_.device().software || device_seconds == 0
                        ? std::max(stopwatch.seconds(), device_seconds)
                        : device_seconds;
    cost.draw_seconds = draw_seconds_;
    if (speed_ == 1 && cost.ticks > 0)
        auto_scale_.observe(cost, simulation().state().layout().rate);
    shell_.after_picture(cost.ticks);
    return true;
}

void Stage::install(const std::shared_ptr<const Game>& game, ReadyShader shader) {
    const std::shared_ptr<const Game> old = simulation().game();
    if (game != old) {
        // The inspector may have changed a saved value since the last tick.
        if (saves_ && !is_rewound_)
            saves_->update(simulation().state());
        simulation().replace_game(game, saved_values());
        if (old->is_placeholder || old->id() != game->id())
            switch_saves();
        reset_save_baseline();
        show_game_to_shell();
    }
    painter_.use(std::move(shader), *game);
    if (old->is_placeholder) {
        controls_ = Controls(shell_.key_bindings(game->id()));
        restart();
    }
}

void Stage::switch_saves() {
    // The new id's save wins for the values that it has. The others keep those of this run.
    if (saves_ && is_rewound_)
        apply_saved(saved_values(), simulation().state());
    saves_ = open_saves(shell_, session_.options(), *simulation().game());
    apply_saved(saved_values(), simulation().state());
}

void Stage::restart() {
    session_.restart(saved_values());
    is_rewound_ = false;
    reset_save_baseline();
    painter_.forget_trails();
}

} // namespace afterglow::player
