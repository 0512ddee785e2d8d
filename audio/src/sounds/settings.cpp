#include "afterglow/audio/song.hpp"

#include <array>

namespace afterglow::audio {

std::span<const Setting<Patch>> patch_settings() {
    static constexpr auto settings = std::to_array<Setting<Patch>>({
        {"freq", &Patch::freq, 0.1F, 24'000, "The pitch in Hz (440); for noise, its brightness"},
        {"decay", &Patch::decay, 0, 60, "Seconds to die away (0.3)"},
        {"slide", &Patch::slide, -1000, 1000, "Octaves a second by which the pitch moves"},
        {"attack", &Patch::attack, 0, 60, "Seconds to reach full volume"},
        {"sustain", &Patch::sustain, 0, 3600, "Seconds at full volume, before the decay"},
        {"punch", &Patch::punch, 0, 4, "Extra volume for the first instant; 1 doubles it"},
        {"slide_sweep", &Patch::slide_sweep, -10'000, 10'000, "Added to `slide` each second"},
        {"min_freq", &Patch::min_freq, 0, 24'000, "The pitch in Hz at which a falling slide rests"},
        {"vibrato", &Patch::vibrato, 0, 48, "Semitones by which the pitch wavers each way"},
        {"vibrato_rate", &Patch::vibrato_rate, 0, 200, "Waverings a second (6)"},
        {"arpeggio_time", &Patch::arpeggio_time, 0.001F, 60, "Seconds for each step (0.06)"},
        {"repeat", &Patch::repeat, 0, 60, "Seconds after which slide and arpeggio start again"},
        {"duty", &Patch::duty, 0, 1, "The share of a square wave that is high (0.5)"},
        {"duty_sweep", &Patch::duty_sweep, -100, 100, "Added to `duty` each second"},
        {"lowpass", &Patch::lowpass, 0, 24'000, "Cuts what lies above this many Hz; 0 is off"},
        {"lowpass_sweep", &Patch::lowpass_sweep, -1000, 1000, "Octaves a second that it moves"},
        {"resonance", &Patch::resonance, 0, 1, "How much the low-pass filter rings, 0 to 1"},
        {"highpass", &Patch::highpass, 0, 24'000, "Cuts what lies below this many Hz; 0 is off"},
        {"highpass_sweep", &Patch::highpass_sweep, -1000, 1000, "Octaves a second that it moves"},
        {"phaser", &Patch::phaser, 0, 20, "Mixes in a copy this many milliseconds late"},
        {"phaser_sweep", &Patch::phaser_sweep, -1000, 1000, "Added to `phaser` each second"},
    });
    return settings;
}

std::span<const Setting<Song>> song_settings() {
    static constexpr auto settings = std::to_array<Setting<Song>>({
        {"tempo", &Song::tempo, 10, 1000, "Beats a minute (120)"},
        {"echo", &Song::echo, 0, 0.9F, "How loud each echo is beside the one before"},
        {"steps", &Song::steps, 0.25F, 48, "Steps in a beat (4)"},
        {"swing", &Song::swing, 0, 0.9F, "The share of a step by which every second one is late"},
        {"transpose", &Song::transpose, -48, 48, "Semitones added to every note but `x`"},
        {"echo_time", &Song::echo_time, 0.01F, 2, "Beats between echoes (0.75)"},
    });
    return settings;
}

} // namespace afterglow::audio
