#include "bindings/beat_clock.hpp"

#include <cmath>

namespace afterglow::app {
namespace {

double joined(float rounded, float rest) {
    return double{rounded} + rest;
}

void split_into(double value, float& rounded, float& rest) {
    rounded = static_cast<float>(value);
    rest = static_cast<float>(value - rounded);
}

/// The clock goes by the float that the script reads as `beat`, so that the two agree on when a
/// beat falls. After 2^24 ticks that float is too coarse for one tick's step.
double counted(double beats, const State& state) {
    return state.header().tick < (1 << 24) ? static_cast<float>(beats) : beats;
}

} // namespace

void BeatClock::start(float new_tempo, float new_pitch) {
    *this = {.before = -1, .tempo = new_tempo, .pitch = new_pitch};
}

void BeatClock::change_pitch(float new_pitch) {
    if (new_pitch == pitch)
        return;
    base = beat;
    base_rest = beat_rest;
    ticks = ticks_rest = 0;
    pitch = new_pitch;
}

void BeatClock::advance(const State& state) {
    before = beat;
    before_rest = beat_rest;
    if (pitch > 0) {
        const double count = joined(ticks, ticks_rest) + 1;
        split_into(count, ticks, ticks_rest);
        const double since = count * tempo * pitch / (60.0 * state.layout().rate);
        split_into(counted(joined(base, base_rest) + since, state), beat, beat_rest);
    }
}

bool BeatClock::reached(float beats, const State& state) const {
    return std::floor(counted(joined(beat, beat_rest) / beats, state)) >
           std::floor(counted(joined(before, before_rest) / beats, state));
}

} // namespace afterglow::app
