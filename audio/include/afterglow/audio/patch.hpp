// The settings of the synthesizer for one sound, and the table that names and bounds them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace afterglow::audio {

enum class Wave : std::uint8_t { square, saw, triangle, sine, noise };

/// `patch_settings` gives the meaning and unit of each number.
struct Patch {
    Wave wave = Wave::square;
    float freq = 440;
    float attack = 0;
    float sustain = 0;
    float decay = 0.3F;
    float punch = 0;
    float slide = 0;
    float slide_sweep = 0;
    float min_freq = 0;
    float vibrato = 0;
    float vibrato_rate = 6;
    float arpeggio_time = 0.06F;
    float repeat = 0;
    float duty = 0.5F;
    float duty_sweep = 0;
    float lowpass = 0;
    float lowpass_sweep = 0;
    float resonance = 0;
    float highpass = 0;
    float highpass_sweep = 0;
    float phaser = 0;
    float phaser_sweep = 0;
    std::vector<float> arpeggio; ///< Semitones from `freq`, one after each `arpeggio_time`.
    bool loop = false;           ///< Sustains until it is released.

    bool operator==(const Patch&) const = default;
};

/// One number of an `Owner` that a script may set.
template <typename Owner>
struct Setting {
    std::string_view name;
    float Owner::*member;
    float low;
    float high;
    std::string_view help;
};

/// New settings go at the end: cartridges know them by their place.
std::span<const Setting<Patch>> patch_settings();

} // namespace afterglow::audio
