// The recent past of a run: keyframes, and the input of every tick since the first of them. Any
// tick in it is reached by restoring a keyframe and running forward.
#pragma once

#include "afterglow/core/input.hpp"
#include "afterglow/core/snapshot.hpp"

#include <deque>

namespace afterglow {

struct HistoryLimits {
    double promised_seconds = 60; ///< Keyframes are thinned rather than hold less than this.
    double longest_seconds = 120;
    std::size_t bytes = 248'000'000;
    std::size_t keyframes = 256;
};

class History {
public:
    /// Begins at `state`.
    explicit History(const State& state, HistoryLimits limits = {});

    std::uint64_t first_tick() const { return keyframes_.front().tick(); }
    /// One past the last tick that has run.
    std::uint64_t end_tick() const { return first_tick() + inputs_.size(); }
    std::size_t bytes() const { return bytes_; }

    /// What `tick` saw, from first_tick() up to end_tick().
    const Input& input(std::uint64_t tick) const { return inputs_[tick - first_tick()]; }
    /// What the tick before `tick` saw, also for the first.
    const Input& input_before(std::uint64_t tick) const;
    /// The last keyframe at or before `tick`.
    const Snapshot& keyframe_for(std::uint64_t tick) const;

    /// Adds the tick that saw `input` and led to `state`, in place of all from that tick on.
    void record(const Input& input, const State& state);
    /// Notes a state that running would not reach: an edited or a reloaded one. The input after it
    /// is kept, and the keyframes after it, which no longer follow from it, are dropped.
    void amend(const State& state);
    /// Keeps the keyframe at `tick` however old it grows, until another or none is pinned.
    void pin(std::optional<std::uint64_t> tick) { pinned_ = tick; }

private:
    void add_keyframe(const State& state);
    void drop_keyframe(std::size_t index);
    void drop_keyframes_after(std::uint64_t tick);
    /// Whether that many seconds would remain without the first keyframe.
    bool first_is_spare(const State& state, double seconds) const;
    /// Drops the keyframe that will be missed least. Returns false if none may go.
    bool drop_one(const State& state);

    HistoryLimits limits_;
    std::vector<Snapshot> keyframes_;
    std::deque<Input> inputs_;
    Input input_before_first_;
    std::optional<std::uint64_t> pinned_;
    std::uint64_t next_keyframe_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace afterglow
