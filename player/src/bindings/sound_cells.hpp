// The sound's part of a game's state.
#pragma once

#include "afterglow/vm/host.hpp"

namespace afterglow::player {

/// In the order in which they lie in the state, which its hash depends on.
enum class SoundCell : std::uint8_t {
    beat,
    beat_before, ///< In the tick before.
    beat_base,   ///< When the clock last changed its speed.
    beat_ticks,  ///< Since then.
    beat_tempo,
    beat_pitch, ///< 0 while the clock is halted.
    beat_rest,
    beat_before_rest,
    beat_base_rest,
    beat_ticks_rest,
    beat_voice, ///< The voice that the clock follows.
    last_voice,
    music, ///< The sound that is the music.
    music_voice,
    master_volume,
    music_volume,
    effects_volume,
};

void add_sound_cells(vm::Host& host);

float& sound_cell(State& state, SoundCell which);

} // namespace afterglow::player
