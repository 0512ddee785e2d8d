// One run of a game, with a window or without: its simulation, how it began, and what is kept of
// each tick.
#pragma once

#include "afterglow/app/runtime/capture.hpp"
#include "afterglow/app/runtime/collision_log.hpp"
#include "afterglow/app/runtime/statistics.hpp"
#include "afterglow/core/recording.hpp"

namespace afterglow::app {

/// What a run begins from, besides its game.
struct Beginning {
    std::uint64_t seed = 0;
    std::int64_t date = 0; ///< Local time, in seconds since 1970.
    SavedValues saved;
};

/// The aspect to keep. A lone shader fills any window.
std::optional<float> aspect_of(const GameSource& source, const Game& game);
/// The size that the options ask for, or the game's own.
render::Size output_size(const RunOptions& options, const Game& game);

class Session {
public:
    /// A replay and the options outrank `beginning`. Throws an Error if the replay is unreadable
    /// or an output cannot be begun.
    Session(const RunOptions& options, Statistics& statistics, const GameSource& source,
            std::shared_ptr<const Game> game, Beginning beginning);

    Simulation& simulation() { return simulation_; }
    Capture& capture() { return capture_; }
    CollisionLog& collision_log() { return collision_log_; }
    std::int64_t date() const { return beginning_.date; }
    float last_tick_ms() const { return last_tick_ms_; }

    /// Whether a replay has input for the next tick.
    bool is_replaying() const { return simulation_.now() < replay_.length(); }
    Input replayed_input(const Input& previous) const;
    /// Whether the run has had its ticks, or has been told to stop.
    bool is_over() const;

    /// The saved values that the replay's run took up before the next tick, if it did.
    const SavedValues* replayed_saves() const;
    /// Gives the state these saved values, in such a way that a recording still replays.
    void take_up_saves(const SavedValues& saved);

    /// Runs the next tick, and reports a fault or a departure from the replay.
    vm::TickResult tick(const Input& previous, const Input& input);
    /// Begins again from tick 0. Outside a replay, with these saved values.
    void restart(const SavedValues& saved);

    /// Writes the run's files. `painter` and `renderer` are null if nothing was drawn. Returns
    /// whether the run kept to its replay.
    bool finish(Painter* painter, const render::Renderer* renderer, const Canvas& canvas);

private:
    void begin_recording();
    void check_replay();
    void drop_outdated_hashes();

    const RunOptions& options_;
    Statistics& statistics_;
    Recording replay_;
    Beginning beginning_;
    std::optional<std::uint64_t> last_tick_;
    Simulation simulation_;
    Capture capture_;
    CollisionLog collision_log_;
    std::optional<Recording> recording_;
    bool left_replay_ = false;
    float last_tick_ms_ = 0;
};

/// `afterglow run --headless`. Returns the exit status.
int run_headless(const GameSource& source, const RunOptions& options);

} // namespace afterglow::app
