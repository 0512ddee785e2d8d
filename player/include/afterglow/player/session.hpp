// One run of a game, with a window or without: its simulation, how it began, and what is kept of
// each tick.
#pragma once

#include "afterglow/core/recording.hpp"
#include "afterglow/player/collision_log.hpp"
#include "afterglow/player/statistics.hpp"

namespace afterglow::player {

/// What a run begins from, besides its game.
struct Beginning {
    std::uint64_t seed = 0;
    std::int64_t date = 0; ///< Local time, in seconds since 1970.
    SavedValues saved;
};

struct SessionOptions {
    vm::Backend backend = vm::Backend::interpreter;
    bool wide = true;
    std::optional<std::uint64_t> ticks; ///< After which the run is over.
    std::optional<std::uint64_t> seed;
    Recording replay;
    std::string replay_name; ///< For messages. Empty if there is no replay.
    bool records = false;
    /// If set, hits are logged: all of them, those of one pool, or those between two.
    std::optional<std::vector<std::string>> logged_pools;

    bool replays() const { return !replay_name.empty(); }
};

class Session {
public:
    /// A replay and the options override `beginning`. Throws an Error if the game has no pool by a
    /// name that is to be logged.
    Session(SessionOptions options, Statistics& statistics, std::shared_ptr<const Game> game,
            Beginning beginning);

    const SessionOptions& options() const { return options_; }
    Simulation& simulation() { return simulation_; }
    Statistics& statistics() { return statistics_; }
    CollisionLog& collision_log() { return collision_log_; }
    std::int64_t date() const { return beginning_.date; }
    float last_tick_ms() const { return last_tick_ms_; }

    /// Whether a replay has input for the next tick.
    bool is_replaying() const { return simulation_.now() < options_.replay.length(); }
    Input replayed_input(const Input& previous) const;
    /// Whether the run has had its ticks.
    bool is_over() const { return options_.ticks && simulation_.now() >= *options_.ticks; }

    /// What the recorded run passed to `load_saves` before the next tick, or null.
    const SavedValues* replayed_saves() const;
    /// Gives the state these saved values, in such a way that a recording still replays.
    void load_saves(const SavedValues& saved);

    /// Runs the next tick, and reports a fault or a departure from the replay.
    vm::TickResult tick(const Input& previous, const Input& input);
    /// Begins again from tick 0. Outside a replay, with these saved values.
    void restart(const SavedValues& saved);

    /// The run so far, if the options ask for that.
    const std::optional<Recording>& recording() const { return recording_; }
    bool has_left_replay() const { return left_replay_; }

private:
    void begin_recording();
    void check_replay();
    void drop_outdated_hashes();

    SessionOptions options_;
    Statistics& statistics_;
    Beginning beginning_;
    Simulation simulation_;
    CollisionLog collision_log_;
    std::optional<Recording> recording_;
    bool left_replay_ = false;
    float last_tick_ms_ = 0;
};

} // namespace afterglow::player
