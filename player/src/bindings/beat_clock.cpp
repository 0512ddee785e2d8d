#include "bindings/beat_clock.hpp"

#include "bindings/sound_cells.hpp"

#include <cmath>

namespace afterglow::player {
namespace {

/// A float stops counting at 2^24, so each count has a second cell for what the first cannot hold.
/// Those stay 0 for a run's first 2^24 ticks, and so are not in the hashes of its recording.
struct LongCount {
    SoundCell rounded;
    SoundCell rest;

    double read(State& state) const {
        return double{sound_cell(state, rounded)} + sound_cell(state, rest);
    }
    void write(State& state, double value) const {
        sound_cell(state, rounded) = static_cast<float>(value);
        sound_cell(state, rest) = static_cast<float>(value - sound_cell(state, rounded));
    }
    void copy(State& state, const LongCount& from) const {
        sound_cell(state, rounded) = sound_cell(state, from.rounded);
        sound_cell(state, rest) = sound_cell(state, from.rest);
    }
};

constexpr LongCount beat_now{SoundCell::beat, SoundCell::beat_rest};
constexpr LongCount beat_before{SoundCell::beat_before, SoundCell::beat_before_rest};
constexpr LongCount beat_base{SoundCell::beat_base, SoundCell::beat_base_rest};
constexpr LongCount beat_ticks{SoundCell::beat_ticks, SoundCell::beat_ticks_rest};

/// The clock goes by the float that the script reads as `beat`, so that the two agree on when a
/// beat falls. After 2^24 ticks that float is too coarse for one tick's step.
double counted(double beats, const State& state) {
    return state.header().tick < (1 << 24) ? static_cast<float>(beats) : beats;
}

} // namespace

void start_beat(State& state, float tempo, float pitch) {
    beat_now.write(state, 0);
    beat_before.write(state, -1);
    beat_base.write(state, 0);
    beat_ticks.write(state, 0);
    sound_cell(state, SoundCell::beat_tempo) = tempo;
    sound_cell(state, SoundCell::beat_pitch) = pitch;
}

void change_beat_pitch(State& state, float pitch) {
    if (pitch == sound_cell(state, SoundCell::beat_pitch))
        return;
    beat_base.copy(state, beat_now);
    beat_ticks.write(state, 0);
    sound_cell(state, SoundCell::beat_pitch) = pitch;
}

void advance_beat(State& state) {
    beat_before.copy(state, beat_now);
    if (const float pitch = sound_cell(state, SoundCell::beat_pitch); pitch > 0) {
        const double ticks = beat_ticks.read(state) + 1;
        beat_ticks.write(state, ticks);
        const float tempo = sound_cell(state, SoundCell::beat_tempo);
        const double since = ticks * tempo * pitch / (60.0 * state.layout().rate);
        beat_now.write(state, counted(beat_base.read(state) + since, state));
    }
}

bool beat_reached(State& state, float beats) {
    return std::floor(counted(beat_now.read(state) / beats, state)) >
           std::floor(counted(beat_before.read(state) / beats, state));
}

} // namespace afterglow::player
