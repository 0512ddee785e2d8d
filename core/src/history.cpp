#include "afterglow/core/history.hpp"

#include <algorithm>

namespace afterglow {
namespace {

std::uint64_t ticks_in(double seconds, const State& state) {
    return static_cast<std::uint64_t>(seconds * state.layout().rate) + 1;
}

/// Half a second; up to two for a state so large that comparing it is felt.
std::uint64_t keyframe_interval(const State& state) {
    return ticks_in(std::clamp(state.layout().cell_count / 4e6, 0.5, 2.0), state);
}

} // namespace

History::History(const State& state, HistoryLimits limits) : limits_(limits) {
    add_keyframe(state);
}

const Input& History::input_before(std::uint64_t tick) const {
    return tick > first_tick() ? input(tick - 1) : input_before_first_;
}

const Snapshot& History::keyframe_for(std::uint64_t tick) const {
    return *std::prev(std::ranges::upper_bound(keyframes_, tick, {}, &Snapshot::tick));
}

void History::record(const Input& input, const State& state) {
    const std::uint64_t tick = state.header().tick - 1;
    drop_keyframes_after(tick);
    inputs_.resize(tick - first_tick());
    inputs_.push_back(input);
    if (tick + 1 >= next_keyframe_)
        add_keyframe(state);
}

void History::amend(const State& state) {
    const std::uint64_t tick = state.header().tick;
    drop_keyframes_after(tick);
    if (keyframes_.size() > 1 && keyframes_.back().tick() == tick)
        drop_keyframe(keyframes_.size() - 1);
    if (keyframes_.back().tick() == tick) { // It is the only one, which drop_keyframe cannot drop.
        keyframes_.clear();
        bytes_ = 0;
    }
    add_keyframe(state);
}

void History::drop_keyframes_after(std::uint64_t tick) {
    while (keyframes_.back().tick() > tick) {
        next_keyframe_ = keyframes_.back().tick();
        drop_keyframe(keyframes_.size() - 1);
    }
}

void History::drop_keyframe(std::size_t index) {
    if (index == 0) {
        const auto passed = static_cast<std::ptrdiff_t>(keyframes_[1].tick() - first_tick());
        input_before_first_ = input_before(keyframes_[1].tick());
        inputs_.erase(inputs_.begin(), inputs_.begin() + passed);
    }
    bytes_ -= keyframes_[index].own_bytes();
    keyframes_.erase(keyframes_.begin() + static_cast<std::ptrdiff_t>(index));
}

bool History::first_is_spare(const State& state, double seconds) const {
    return keyframes_.size() > 1 && first_tick() != pinned_ &&
           keyframes_[1].tick() + ticks_in(seconds, state) <= state.header().tick;
}

bool History::drop_one(const State& state) {
    if (first_is_spare(state, limits_.promised_seconds)) {
        drop_keyframe(0);
        return true;
    }
    // Otherwise thin them out where that leaves the shortest gap. The second keyframe is dropped
    // only as a last resort: the first cannot expire until its successor is old enough.
    const std::uint64_t now = state.header().tick;
    const auto gap_without = [&](std::size_t index) {
        const std::uint64_t next =
            index + 1 < keyframes_.size() ? keyframes_[index + 1].tick() : now;
        return index == 1 ? now + 1 : next - keyframes_[index - 1].tick();
    };
    std::size_t chosen = 0;
    for (std::size_t index = 1; index < keyframes_.size(); ++index)
        if (keyframes_[index].tick() != pinned_ &&
            (chosen == 0 || gap_without(index) < gap_without(chosen)))
            chosen = index;
    if (chosen != 0)
        drop_keyframe(chosen);
    return chosen != 0;
}

void History::add_keyframe(const State& state) {
    const std::uint64_t now = state.header().tick;
    next_keyframe_ = now + keyframe_interval(state);
    while (first_is_spare(state, limits_.longest_seconds))
        drop_keyframe(0);
    if (keyframes_.size() >= limits_.keyframes)
        drop_one(state);

    const auto latest = [&] { return keyframes_.empty() ? nullptr : &keyframes_.back(); };
    // Snapshot::cost compares the whole state, so it is asked only if a copy that shares nothing
    // might not fit. The hundredth on top is for the table of pages.
    const std::size_t at_most =
        (state.snapshot().size_bytes() + state.strings().made().size_bytes()) * 101 / 100 + 64;
    while (!keyframes_.empty() && bytes_ + at_most > limits_.bytes &&
           bytes_ + Snapshot::cost(state, latest()) > limits_.bytes)
        if (!drop_one(state))
            return;
    Snapshot keyframe(state, latest());
    bytes_ += keyframe.own_bytes();
    keyframes_.push_back(std::move(keyframe));
}

} // namespace afterglow
