// The numbers by which a script names its voices.
//
// They count 1, 2, 3… and past 2^24, where adding 1 changes nothing, go on from each float to the
// next. Some 870 million later the floats run out, and they begin again at 2^24. These large
// numbers are given out in blocks, and a block is passed over while the state holds any number of
// it. So a voice that the game remembers, playing or not, never shares its number with a new one.
#pragma once

#include "afterglow/audio/commands.hpp"
#include "afterglow/core/state.hpp"

namespace afterglow::player {

float next_voice_number(const State& state, float last);

/// 0 for a value that is no voice's number.
audio::VoiceId voice_id(float number);

} // namespace afterglow::player
