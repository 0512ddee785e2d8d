// The clock behind `beat` and `on_beat`, counted from ticks in cells of the state.
#pragma once

#include "afterglow/core/state.hpp"

namespace afterglow::player {

/// Starts from beat 0. `tempo` is in beats a minute, and `pitch` multiplies it.
void start_beat(State& state, float tempo, float pitch);
/// A pitch of 0 halts the clock.
void change_beat_pitch(State& state, float pitch);
/// Moves on to the tick that `state` has begun.
void advance_beat(State& state);
/// Whether the beat reached a multiple of `beats` in this tick.
bool beat_reached(State& state, float beats);

} // namespace afterglow::player
