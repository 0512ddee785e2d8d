// Moves a simulation through its recent past, and loops a marked part of it.
#pragma once

#include "afterglow/core/history.hpp"
#include "afterglow/player/simulation.hpp"

namespace afterglow::app {

class TimeMachine {
public:
    explicit TimeMachine(player::Simulation& simulation, HistoryLimits limits = {});

    const History& history() const { return history_; }
    /// Call after each new tick. Whatever lay ahead of it is forgotten.
    void record() { history_.record(simulation_.services().input, simulation_.state()); }
    /// Call when the state has been edited or reloaded.
    void amend() { history_.amend(simulation_.state()); }

    /// Goes to the start of `tick`, or as near as the history reaches. The `lead` ticks before it
    /// are run too, with a call of `after_tick` for each. If edited code faults on the way, it
    /// stops at the start of that tick and returns the fault.
    std::optional<Diagnostic> seek(std::uint64_t tick, std::uint64_t lead = 0,
                                   const std::function<void()>& after_tick = {});
    bool is_in_past() const { return simulation_.now() < history_.end_tick(); }
    /// In the past: runs the next tick as it ran before.
    std::optional<Diagnostic> step();

    /// Makes now the start of a loop.
    void mark();
    /// Marks the last keyframe that is at least `ticks` before now, or else the first.
    void mark_back(std::uint64_t ticks);
    /// Ends the marked part now and goes back to its start, unless it would be empty.
    void begin_loop();
    /// Leaves the loop, and forgets the mark.
    void end_loop();
    std::optional<std::uint64_t> mark_tick() const { return mark_; }
    std::uint64_t loop_ticks() const { return loop_.size(); }
    /// The next tick's input, if it lies within the loop.
    std::optional<Input> loop_input() const;
    /// Goes back to the mark.
    void begin_lap();

private:
    void restore(const Snapshot& keyframe);
    std::optional<Diagnostic> try_step();

    player::Simulation& simulation_;
    History history_;
    std::optional<std::uint64_t> mark_;
    std::vector<Input> loop_;
};

} // namespace afterglow::app
