#include "afterglow/player/session.hpp"

#include "afterglow/core/terminal.hpp"

#include <fmt/core.h>

namespace afterglow::player {
namespace {

Beginning apply_options(Beginning beginning, const SessionOptions& options) {
    const Recording& replay = options.replay;
    if (options.replays())
        beginning = {replay.seed.value_or(0), replay.date.value_or(beginning.date), replay.saved};
    beginning.seed = options.seed.value_or(beginning.seed);
    return beginning;
}

} // namespace

Session::Session(SessionOptions options, Statistics& statistics, std::shared_ptr<const Game> game,
                 Beginning beginning)
    : options_(std::move(options)), statistics_(statistics),
      beginning_(apply_options(std::move(beginning), options_)),
      simulation_(std::move(game),
                  {options_.backend, options_.wide, print_line,
                   [](const Diagnostic& warning) { report(warning); }},
                  beginning_.seed, beginning_.saved),
      collision_log_(options_.logged_pools) {
    drop_outdated_hashes();
    begin_recording();
    if (!simulation_.game()->is_placeholder)
        collision_log_.check_filter(simulation_.state().layout());
}

void Session::drop_outdated_hashes() {
    if (options_.replay.hashes.empty() ||
        options_.replay.version >= simulation_.program().oldest_hashes)
        return;
    options_.replay.hashes.clear();
    report(
        Diagnostic{.location = {.file = options_.replay_name},
                   .message = fmt::format("this recording is of version {}: its input is played, "
                                          "but its hashes do not apply to this game",
                                          options_.replay.version),
                   .hint = "add `--record` with a new name to get one that is checked",
                   .severity = Severity::note});
}

void Session::begin_recording() {
    if (options_.records)
        recording_ = {.seed = beginning_.seed, .date = beginning_.date, .saved = beginning_.saved};
}

Input Session::replayed_input(const Input& previous) const {
    return options_.replay.input_at(simulation_.now(), previous);
}

const SavedValues* Session::replayed_saves() const {
    const auto found = options_.replay.later_saved.find(simulation_.now());
    return found == options_.replay.later_saved.end() ? nullptr : &found->second;
}

void Session::load_saves(const SavedValues& saved) {
    apply_saved(saved, simulation_.state());
    if (recording_)
        recording_->later_saved[simulation_.now()] = saved;
}

vm::TickResult Session::tick(const Input& previous, const Input& input) {
    if (recording_)
        recording_->record_input(simulation_.now(), previous, input);
    const std::uint64_t number = simulation_.now();
    collision_log_.begin_tick(simulation_);
    const Stopwatch stopwatch;
    vm::TickResult result = simulation_.tick(input);
    last_tick_ms_ = stopwatch.milliseconds();
    collision_log_.end_tick(simulation_, number);
    if (result.fault) {
        report(*result.fault);
        return result;
    }
    statistics_.add_tick(last_tick_ms_);
    if (recording_)
        recording_->record_result(simulation_.state());
    check_replay();
    return result;
}

void Session::check_replay() {
    if (left_replay_ || options_.replay.agrees_with(simulation_.state()))
        return;
    left_replay_ = true;
    report(Diagnostic{{.file = options_.replay_name},
                      fmt::format("the run leaves its recording at tick {}", simulation_.now() - 1),
                      "the game, the seed or the input has changed since it was recorded; without "
                      "its `hashes` lines the file is only input"});
}

void Session::restart(const SavedValues& saved) {
    if (!options_.replays())
        beginning_.saved = saved;
    simulation_.restart(beginning_.seed, beginning_.saved);
    begin_recording();
}

} // namespace afterglow::player
