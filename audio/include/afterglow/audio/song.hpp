// Songs: tracks of notes on synthesized instruments.
#pragma once

#include "afterglow/audio/patch.hpp"

namespace afterglow::audio {

inline constexpr std::size_t max_song_notes = 200'000;
inline constexpr double max_notes_a_second = 2000; ///< On average, in a loop.

struct Note {
    double start = 0; ///< In steps.
    double held = 0;  ///< Steps for which it sustains before it decays.
    float volume = 1;
    float degree = 0;    ///< White keys above C0.
    float semitones = 0; ///< Above that key, or above the instrument's own frequency.
    bool pitched = true; ///< If not, `degree` is unused.

    /// In Hz, on an instrument whose own frequency is `own`.
    double frequency(double own) const;
    bool operator==(const Note&) const = default;
};

struct Phrase {
    std::vector<Note> notes; ///< In order of start.
    double steps = 0;

    bool operator==(const Phrase&) const = default;
};

struct Track {
    Patch instrument;
    Phrase phrase; ///< Repeats to the length of the song's longest.
    float volume = 1;
    float pan = 0;

    bool operator==(const Track&) const = default;
};

struct Song {
    std::vector<Track> tracks;
    float tempo = 120;
    float steps = 4;
    float swing = 0;
    float transpose = 0;
    float echo = 0;
    float echo_time = 0.75F;

    bool operator==(const Song&) const = default;
};

/// New settings go at the end: cartridges know them by their place.
std::span<const Setting<Song>> song_settings();

} // namespace afterglow::audio
