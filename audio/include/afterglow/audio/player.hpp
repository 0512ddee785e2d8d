// Turns the commands of each tick into samples. It needs no sound device: a Speaker pulls from it
// to play them, and a WavWriter to store them.
#pragma once

#include "afterglow/audio/commands.hpp"
#include "afterglow/audio/sound.hpp"

namespace afterglow::audio {

inline constexpr std::size_t max_voices = 160;

/// It starts no thread: the host calls `render` from its loop or from a sound callback. One thread
/// may render while another calls the rest, none of which waits for the mixing.
class Player {
public:
    /// Throws an Error if OpenAL cannot mix to memory.
    Player();
    ~Player();

    /// Music and loops whose sound has changed go on from the same place with the new one.
    void use(Sounds sounds);
    /// If the tick does not follow the one before, time has jumped: one-shots stop, and the music
    /// and loops that were playing at that tick play on from where they were.
    void play(const TickSound& tick);
    /// 1 is normal, 0 pauses, and anything between is slow motion, lower in pitch.
    void set_speed(float speed);

    /// Mixes the next frames: left and right in turn, at `output_rate`, between -1 and 1.
    void render(std::span<float> samples);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace afterglow::audio
