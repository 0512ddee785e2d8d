#include "afterglow/app/live/time_machine.hpp"

#include <algorithm>

namespace afterglow::app {

TimeMachine::TimeMachine(player::Simulation& simulation, HistoryLimits limits)
    : simulation_(simulation), history_(simulation.state(), limits) {}

void TimeMachine::restore(const Snapshot& keyframe) {
    keyframe.restore(simulation_.state());
    simulation_.services().input = history_.input_before(keyframe.tick());
}

std::optional<Diagnostic> TimeMachine::try_step() {
    const std::uint64_t tick = simulation_.now();
    std::optional<Diagnostic> fault = simulation_.repeat_tick(history_.input(tick)).fault;
    // A keyframe may hold an edit, or what earlier code did: it is what really happened.
    if (const Snapshot& next = history_.keyframe_for(tick + 1); next.tick() == tick + 1) {
        restore(next);
        return std::nullopt;
    }
    return fault;
}

std::optional<Diagnostic> TimeMachine::step() {
    const std::uint64_t tick = simulation_.now();
    std::optional<Diagnostic> fault = try_step();
    if (fault)
        seek(tick);
    return fault;
}

std::optional<Diagnostic> TimeMachine::seek(std::uint64_t tick, std::uint64_t lead,
                                            const std::function<void()>& after_tick) {
    tick = std::clamp(tick, history_.first_tick(), history_.end_tick());
    const std::uint64_t lead_start = tick - std::min(lead, tick - history_.first_tick());
    const Snapshot& last_keyframe = history_.keyframe_for(tick);
    restore(history_.keyframe_for(lead_start));
    while (simulation_.now() < tick) {
        const std::uint64_t running = simulation_.now();
        if (std::optional<Diagnostic> fault = try_step()) {
            if (running >= last_keyframe.tick()) {
                seek(running, lead, after_tick);
                return fault;
            }
            restore(last_keyframe);
        }
        if (after_tick && running >= lead_start)
            after_tick();
    }
    return std::nullopt;
}

void TimeMachine::mark() {
    end_loop();
    mark_ = simulation_.now();
    history_.pin(mark_);
    amend();
}

void TimeMachine::mark_back(std::uint64_t ticks) {
    end_loop();
    const std::uint64_t now = simulation_.now();
    mark_ = history_.keyframe_for(now - std::min(ticks, now - history_.first_tick())).tick();
    history_.pin(mark_);
}

void TimeMachine::begin_loop() {
    for (std::uint64_t tick = mark_.value_or(simulation_.now()); tick < simulation_.now(); ++tick)
        loop_.push_back(history_.input(tick));
    if (loop_.empty())
        end_loop();
    else
        begin_lap();
}

void TimeMachine::end_loop() {
    mark_.reset();
    history_.pin(std::nullopt);
    loop_.clear();
}

std::optional<Input> TimeMachine::loop_input() const {
    if (loop_.empty() || simulation_.now() < *mark_ || simulation_.now() - *mark_ >= loop_.size())
        return std::nullopt;
    return loop_[simulation_.now() - *mark_];
}

void TimeMachine::begin_lap() {
    seek(*mark_);
}

} // namespace afterglow::app
