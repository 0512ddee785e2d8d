#include "afterglow/app/live/live_tools.hpp"

#include "afterglow/core/carry_over.hpp"
#include "afterglow/core/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace afterglow::app {

LiveTools::LiveTools(desktop::WindowShell& shell, player::Stage& stage, Reloader& reloader,
                     const Diagnostics& first)
    : Player(stage), shell_(shell), reloader_(reloader), time_machine_(stage.simulation()) {
    if (first.has_errors())
        build_errors_ = describe(first);
}

void LiveTools::begin_watching() {
    shell_.window().allow_worker();
    watching_ = std::jthread([this](const std::stop_token& stop) {
        reloader_.watch(stop, stage_.renderer(), [this] { shell_.window().wake(); });
    });
}

std::uint64_t LiveTools::ticks_in(double seconds) const {
    return static_cast<std::uint64_t>(
        std::ceil(seconds * stage_.simulation().state().layout().rate));
}

float LiveTools::speed() const {
    return transport_.paused || !stage_.has_game() ? 0 : transport_.speed;
}

bool LiveTools::handle(const player::Event& event) {
    const auto* key = std::get_if<player::ButtonEvent>(&event);
    constexpr Button key_f8 = key_f1 + 7;
    if (key == nullptr || key->button < key_f1 || key->button > key_f8)
        return inspecting_ && inspector_->handle(event);
    if (key->button == key_f1) {
        if (key->held && !key->repeat)
            inspecting_ = !inspecting_;
        if (!inspector_)
            inspector_.emplace(shell_.window().display_scale());
        return true;
    }
    const auto command = static_cast<Command>(key->button - key_f1 - 1);
    const bool repeats = command == Command::step_back || command == Command::step_forward;
    if (key->held && (repeats || !key->repeat))
        run_command(command, key->shift);
    return true;
}

void LiveTools::run_command(Command command, bool large) {
    if (!stage_.has_game())
        return;
    const bool is_step = command == Command::step_back || command == Command::step_forward;
    if (wanted_tick_ && !is_step)
        go_to(*wanted_tick_, false);
    const auto second = static_cast<std::int64_t>(ticks_in(1));
    switch (command) {
    case Command::pause:
        transport_.paused = !transport_.paused;
        break;
    case Command::step_back:
        seek_by(large ? -second : -1);
        break;
    case Command::step_forward:
        transport_.paused = true;
        if (large || wanted_tick_) {
            seek_by(large ? second : 1);
        } else if (time_machine_->is_in_past()) {
            pause_at(time_machine_->step());
            picture_is_stale_ = true;
        } else {
            tick();
        }
        break;
    case Command::restart:
        stage_.restart();
        time_machine_.emplace(stage_.simulation());
        dropped_.reset();
        transport_.paused = false;
        break;
    case Command::slow:
        transport_.speed = transport_.speed > 0.125F ? transport_.speed / 2 : 1;
        break;
    case Command::mark:
    case Command::loop_recent:
        if (time_machine_->loop_ticks() > 0) {
            time_machine_->end_loop();
        } else if (command == Command::mark && !time_machine_->mark_tick()) {
            time_machine_->mark();
        } else {
            if (command == Command::loop_recent)
                time_machine_->mark_back(ticks_in(5));
            time_machine_->begin_loop();
            stage_.note_rewind();
            stage_.painter().forget_trails();
            transport_.paused = false;
        }
        break;
    }
    if (!transport_.paused)
        fault_.clear();
    if (!is_step)
        stage_.controls().drop_taps();
}

void LiveTools::seek_by(std::int64_t ticks) {
    const History& history = time_machine_->history();
    const auto from = static_cast<std::int64_t>(wanted_tick_.value_or(stage_.simulation().now()));
    wanted_tick_ =
        std::clamp<std::int64_t>(from + ticks, static_cast<std::int64_t>(history.first_tick()),
                                 static_cast<std::int64_t>(history.end_tick()));
    transport_.paused = true;
}

void LiveTools::pause_at(std::optional<Diagnostic> fault) {
    if (!fault)
        return;
    fault_ = describe(*fault);
    transport_.paused = true;
}

void LiveTools::go_to(std::uint64_t tick, bool whole_trails) {
    // Trails are rebuilt by drawing the ticks that lead here. A slow device first draws as few as
    // keep scrubbing responsive, and the rest once the user has let go.
    const Stopwatch stopwatch;
    const std::uint64_t whole = ticks_in(2);
    const auto affordable =
        static_cast<std::uint64_t>(0.05 / std::max(stage_.draw_seconds(), 1e-4)) + 1;
    const std::uint64_t lead = whole_trails ? whole : std::min(whole, affordable);
    player::Simulation& simulation = stage_.simulation();
    bool interrupted = false;
    stage_.painter().forget_trails();
    pause_at(time_machine_->seek(tick, lead, [&] {
        if (whole_trails && !interrupted) {
            shell_.window().wait(0);
            interrupted =
                reloader_.has_build() || shell_.is_leaving() ||
                std::ranges::any_of(shell_.window().events(), [](const player::Event& event) {
                    return std::holds_alternative<player::ButtonEvent>(event);
                });
        }
        if (!interrupted && simulation.now() < tick)
            stage_.painter().draw(simulation, stage_.framing(), false);
    }));
    if (time_machine_->is_in_past())
        stage_.note_rewind();
    wanted_tick_.reset();
    since_short_trails_.reset();
    if (lead < whole)
        since_short_trails_.emplace();
    if (!whole_trails)
        stage_.statistics().add_seek(stopwatch.milliseconds());
    picture_is_stale_ = true;
    if (interrupted)
        go_to(tick, false);
}

void LiveTools::tick() {
    if (time_machine_->loop_ticks() > 0 && !time_machine_->loop_input()) {
        time_machine_->begin_lap();
        stage_.painter().forget_trails();
    }
    if (time_machine_->loop_ticks() > 0)
        stage_.note_rewind();
    else if (stage_.catch_up_with_saves())
        time_machine_->amend();
    const std::uint64_t now = stage_.simulation().now();
    if (std::optional<Diagnostic> fault = stage_.tick(time_machine_->loop_input())) {
        // The tick was left half done: go back to its start.
        time_machine_->seek(now, 1);
        pause_at(std::move(fault));
        return;
    }
    fault_.clear();
    since_short_trails_.reset();
    time_machine_->record();
}

void LiveTools::carry_over(const Build& build) {
    player::Simulation& simulation = stage_.simulation();
    // The first half of a file that is written in two steps may compile, and lack some names. What
    // that reload dropped is kept for a moment, in case the rest of the file follows.
    const std::uint64_t now = simulation.now();
    const bool continues = dropped_ && build.change && build.change->only_appended &&
                           dropped_->before.tick() <= now &&
                           dropped_->before.tick() >= time_machine_->history().first_tick();
    if (!continues) {
        dropped_.reset();
        if (drops_names(simulation.state().layout(), *build.game->program->layout))
            dropped_ = {Snapshot(simulation.state(), nullptr)};
    }
    stage_.install(build.game, build.shader);
    if (continues)
        dropped_->before.restore(simulation.state());
    time_machine_->amend();
    if (continues) {
        pause_at(time_machine_->seek(now));
        stage_.note_rewind();
    }
}

void LiveTools::apply(const Build& build) {
    report(build.diagnostics);
    build_errors_ = build.diagnostics.has_errors() ? describe(build.diagnostics) : "";
    const bool new_game = build.game && build.game != stage_.simulation().game();
    if (!new_game && (!build.game || build.shader.shader == stage_.painter().shader().shader))
        return;
    unshown_change_ = build.change;
    unshown_driver_ms_ = build.driver_ms;
    if (!stage_.has_game()) {
        stage_.install(build.game, build.shader);
        time_machine_.emplace(stage_.simulation());
        return;
    }
    if (new_game && !std::exchange(fault_, {}).empty())
        transport_.paused = false;
    if (build.change && time_machine_->loop_ticks() > 0 && !transport_.paused) {
        stage_.install(build.game, build.shader);
        time_machine_->begin_lap();
        stage_.painter().forget_trails();
    } else if (new_game) {
        carry_over(build);
    } else {
        stage_.install(build.game, build.shader);
    }
    if (transport_.paused)
        wanted_tick_ = wanted_tick_.value_or(stage_.simulation().now());
}

void LiveTools::update() {
    // Watching needs a second OpenGL context, which is slow to make, so the first picture goes
    // first.
    if (!watching_.joinable() && (stage_.simulation().now() > 0 || speed() == 0))
        begin_watching();
    if (const std::optional<Build> build = reloader_.take())
        apply(*build);
    if (dropped_ && dropped_->age.seconds() > 3)
        dropped_.reset();
    if (wanted_tick_)
        go_to(*wanted_tick_, false);
    else if (transport_.paused && since_short_trails_ && since_short_trails_->seconds() > 0.4)
        go_to(stage_.simulation().now(), true);
}

void LiveTools::run_inspector() {
    if (speed() > 0)
        inspector_->add_times(stage_.session().last_tick_ms(),
                              static_cast<float>(stage_.draw_seconds() * 1000));
    const InspectorRequests requests =
        inspector_->update(stage_.session(), *time_machine_, transport_, stage_.framing());
    if (requests.edited) {
        stage_.simulation().state().rewritten();
        time_machine_->amend();
        if (transport_.paused)
            wanted_tick_ = stage_.simulation().now();
    }
    if (requests.constant)
        reloader_.set_constant(requests.constant->first, requests.constant->second);
    if (requests.seek) {
        wanted_tick_ = requests.seek;
        transport_.paused = true;
    }
    if (requests.command)
        run_command(*requests.command);
}

std::string LiveTools::status() const {
    const std::uint64_t now = stage_.simulation().now();
    if (!stage_.has_game())
        return "Save a good version to begin";
    if (!fault_.empty())
        return fmt::format("Paused at the start of tick {}. Save a fix to go on", now);
    if (transport_.paused)
        return fmt::format("Paused at tick {}   F2 play   F3 F4 step", now);
    std::string line = transport_.speed < 1 ? fmt::format("Speed {}   ", transport_.speed) : "";
    if (const std::optional<std::uint64_t> mark = time_machine_->mark_tick()) {
        const std::uint64_t ticks = time_machine_->loop_ticks();
        return line + (ticks > 0 ? fmt::format("Looping ticks {} to {}   F7 take over", *mark,
                                               *mark + ticks)
                                 : fmt::format("Marked tick {}   F7 loop to here", *mark));
    }
    return line.empty() ? line : line + "F6 change";
}

void LiveTools::present(bool changed) {
    // With the game running, the inspector waits for its next picture.
    const bool inspector_is_due = inspecting_ && (changed || speed() < 1);
    if (inspector_is_due && !stage_.framing().output.empty())
        run_inspector();
    const bool new_text =
        messages_.set(build_errors_.empty() ? fault_ : build_errors_, status(), stage_.framing());
    if (!changed && !inspector_is_due && !picture_is_stale_ && !new_text)
        return;

    player::Decoration decoration = inspecting_ ? inspector_->decoration() : player::Decoration{};
    decoration.text = messages_.lines();
    const bool drew = stage_.present(decoration, std::exchange(picture_is_stale_, false));
    if (drew && unshown_change_) {
        const auto delay = FileWatcher::Clock::now() - unshown_change_->saved_at;
        stage_.statistics().add_reload(std::chrono::duration<float, std::milli>(delay).count(),
                                       unshown_driver_ms_);
        unshown_change_.reset();
    }
}

} // namespace afterglow::app
