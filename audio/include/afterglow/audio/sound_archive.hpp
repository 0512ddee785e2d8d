// Lets a bundle hold the Description of a sound.
#pragma once

#include "afterglow/audio/sound.hpp"
#include "afterglow/core/archive.hpp"

namespace afterglow::audio {

AFTERGLOW_ARCHIVE(Patch, wave, freq, attack, sustain, decay, punch, slide, slide_sweep, min_freq,
                  vibrato, vibrato_rate, arpeggio_time, repeat, duty, duty_sweep, lowpass,
                  lowpass_sweep, resonance, highpass, highpass_sweep, phaser, phaser_sweep,
                  arpeggio, loop)
AFTERGLOW_ARCHIVE(Note, start, held, volume, degree, semitones, pitched)
AFTERGLOW_ARCHIVE(Phrase, notes, steps)
AFTERGLOW_ARCHIVE(Track, instrument, phrase, volume, pan)
AFTERGLOW_ARCHIVE(Song, tracks, tempo, steps, swing, transpose, echo, echo_time)
AFTERGLOW_ARCHIVE(Description, source, loop_start, loop_end, loop, music, volume, priority,
                  distance)

} // namespace afterglow::audio
