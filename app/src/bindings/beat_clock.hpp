// The clock behind `beat` and `on_beat`, counted from ticks in cells of the state.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow::app {

/// A float stops counting at 2^24, so each count has a second cell for what the first cannot hold.
/// Those stay 0 for a run's first 2^24 ticks, and so are not in the hashes of its recording.
struct BeatClock {
    float beat;
    float before; ///< In the tick before.
    float base;   ///< When the clock last changed its speed.
    float ticks;  ///< Since then.
    float tempo;
    float pitch; ///< 0 while it is halted.
    float beat_rest;
    float before_rest;
    float base_rest;
    float ticks_rest;

    void start(float new_tempo, float new_pitch);
    void change_pitch(float new_pitch);
    /// Moves on to the tick that `state` has begun.
    void advance(const State& state);
    /// Whether the beat reached a multiple of `beats` in this tick.
    bool reached(float beats, const State& state) const;
};

} // namespace afterglow::app
