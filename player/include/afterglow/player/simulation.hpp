// A game and its state: the part of a run that is a pure function of its input.
#pragma once

#include "afterglow/core/saved_values.hpp"
#include "afterglow/player/bindings/services.hpp"
#include "afterglow/player/game.hpp"
#include "afterglow/vm/machine.hpp"

namespace afterglow::player {

struct SimulationOptions {
    vm::Backend backend = vm::Backend::interpreter;
    bool wide = true;
    std::function<void(std::string_view line)> print;
    std::function<void(const Diagnostic&)> warn;
};

class Simulation {
public:
    Simulation(std::shared_ptr<const Game> game, SimulationOptions options, std::uint64_t seed,
               const SavedValues& saved);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    const std::shared_ptr<const Game>& game() const { return game_; }
    const vm::Program& program() const { return *game_->program; }
    vm::Backend backend() const { return options_.backend; }
    State& state() { return state_; }
    const State& state() const { return state_; }
    /// The input and the outputs of the last tick.
    Services& services() { return services_; }
    const Services& services() const { return services_; }
    /// The number of the next tick.
    std::uint64_t now() const { return state_.header().tick; }

    vm::TickResult tick(const Input& input);
    /// Runs a tick that has run before, without printing or warning again.
    vm::TickResult repeat_tick(const Input& input);

    /// Goes on with an edited game, by the reload rule. A saved cell that is new to the run takes
    /// its value from `saved`.
    void replace_game(std::shared_ptr<const Game> game, const SavedValues& saved);
    void restart(std::uint64_t seed, const SavedValues& saved);

private:
    void make_machine();
    /// Adds the tick, and the cartridge for code that has no lines.
    void add_context(Diagnostic& fault) const;
    void watch_for_goto_loop();

    std::shared_ptr<const Game> game_;
    SimulationOptions options_;
    State state_;
    Services services_;
    std::unique_ptr<vm::Machine> machine_;
    bool repeating_ = false;
    int gotos_in_a_row_ = 0;
};

} // namespace afterglow::player
