#include "afterglow/app/runtime/session.hpp"

#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

namespace afterglow::app {
namespace {

Recording load_replay(const std::filesystem::path& file) {
    if (file.empty())
        return {};
    return read_recording(read_file(file, max_recording_bytes), file.string());
}

Beginning settle(Beginning beginning, const RunOptions& options, const Recording& replay) {
    if (!options.replay.empty())
        beginning = {replay.seed.value_or(0), replay.date.value_or(beginning.date), replay.saved};
    beginning.seed = options.seed.value_or(beginning.seed);
    return beginning;
}

/// In a window, the player takes over where a recording ends.
std::optional<std::uint64_t> last_tick_of(const RunOptions& options, const Recording& replay) {
    if (options.ticks)
        return options.ticks;
    return options.headless || !options.video.empty() ? replay.end : std::nullopt;
}

} // namespace

std::optional<float> aspect_of(const GameSource& source, const Game& game) {
    return source.is_lone_shader() ? std::nullopt : std::optional(game.program->aspect);
}

render::Size output_size(const RunOptions& options, const Game& game) {
    return options.size.value_or(fit_canvas({1280, 720}, game.program->aspect, 1).viewport.size);
}

Session::Session(const RunOptions& options, Statistics& statistics, const GameSource& source,
                 std::shared_ptr<const Game> game, Beginning beginning)
    : options_(options), statistics_(statistics), replay_(load_replay(options.replay)),
      beginning_(settle(std::move(beginning), options, replay_)),
      last_tick_(last_tick_of(options, replay_)),
      simulation_(std::move(game),
                  {options.backend, options.wide, print_line,
                   [](const Diagnostic& warning) { report(warning); }},
                  beginning_.seed, beginning_.saved),
      capture_(options, output_size(options, *simulation_.game()),
               aspect_of(source, *simulation_.game()), simulation_.state().layout().rate,
               last_tick_),
      collision_log_(options.logged_pools) {
    drop_outdated_hashes();
    begin_recording();
}

void Session::drop_outdated_hashes() {
    if (replay_.hashes.empty() || replay_.version >= simulation_.program().oldest_hashes)
        return;
    replay_.hashes.clear();
    report(
        Diagnostic{.location = {.file = options_.replay.string()},
                   .message = fmt::format("this recording is of version {}: its input is played, "
                                          "but its hashes do not apply to this game",
                                          replay_.version),
                   .hint = "add `--record` with a new name to get one that is checked",
                   .severity = Severity::note});
}

void Session::begin_recording() {
    if (!options_.record.empty())
        recording_ = {.seed = beginning_.seed, .date = beginning_.date, .saved = beginning_.saved};
}

Input Session::replayed_input(const Input& previous) const {
    return replay_.input_at(simulation_.now(), previous);
}

const SavedValues* Session::replayed_saves() const {
    const auto found = replay_.later_saved.find(simulation_.now());
    return found == replay_.later_saved.end() ? nullptr : &found->second;
}

void Session::take_up_saves(const SavedValues& saved) {
    apply_saved(saved, simulation_.state());
    if (recording_)
        recording_->later_saved[simulation_.now()] = saved;
}

bool Session::is_over() const {
    return (last_tick_ && simulation_.now() >= *last_tick_) || platform::stop_requested() ||
           (options_.headless && std::ferror(stdout) != 0);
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
    capture_.add_sound(simulation_);
    return result;
}

void Session::check_replay() {
    if (left_replay_ || replay_.agrees_with(simulation_.state()))
        return;
    left_replay_ = true;
    report(Diagnostic{{.file = options_.replay.string()},
                      fmt::format("the run leaves its recording at tick {}", simulation_.now() - 1),
                      "the game, the seed or the input has changed since it was recorded; without "
                      "its `hashes` lines the file is only input"});
}

void Session::restart(const SavedValues& saved) {
    if (options_.replay.empty())
        beginning_.saved = saved;
    simulation_.restart(beginning_.seed, beginning_.saved);
    begin_recording();
}

bool Session::finish(Painter* painter, const render::Renderer* renderer, const Canvas& canvas) {
    if (recording_)
        platform::write_file(options_.record, write_recording(*recording_));
    statistics_.write(simulation_, renderer, canvas.scale);
    capture_.finish(painter, simulation_, canvas);
    return !left_replay_;
}

} // namespace afterglow::app
