// Plays sounds through the real mixer, tick by tick, and measures the samples that come out.
#pragma once

#include "afterglow/audio/player.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"

#include <functional>

namespace afterglow::test {

using Samples = std::span<const float>;
using audio::Action;

/// The samples between two times.
Samples between(Samples all, double from, double to);

struct FileRecipe {
    std::string name = "sound.wav";
    int format = 0; ///< libsndfile's; 0 is a WAV of floats.
    int rate = 48'000;
    int channels = 1;
    double seconds = 1;
    std::function<double(double time, int channel)> signal;
    std::optional<std::pair<unsigned, unsigned>> loop;
};

class Studio {
public:
    /// Gives the sound's number.
    std::uint32_t add(audio::Description description);
    void write(const FileRecipe& recipe) const;
    std::uint32_t add(const FileRecipe& recipe, audio::Description description = {});

    /// For the next tick.
    void send(const audio::Command& command) { tick.commands.push_back(command); }
    audio::VoiceId play(std::uint32_t sound, float volume = 1, float pitch = 1, float pan = 0);
    /// Plays ticks of a sixtieth of a second.
    void run(double seconds);

    /// What was heard between two times.
    Samples left(double from, double to) const { return between(left_, from, to); }
    Samples right(double from, double to) const { return between(right_, from, to); }

    ScratchFolder folder;
    GameFiles files{folder.path()};
    audio::Sounds sounds{nullptr};
    audio::Player player;
    audio::TickSound tick;

private:
    audio::VoiceId last_voice_ = 0;
    std::vector<float> left_;
    std::vector<float> right_;
};

double sine(double frequency, double time);
/// A sine that sustains until it is released.
audio::Description held_sine(float frequency);

double peak(Samples samples);
/// The amplitude of the part of the sound at one frequency.
double amplitude(Samples samples, double frequency);
/// From the crossings of zero.
double pitch(Samples samples);
/// Seconds until the first sample that can be heard.
double onset(Samples samples);
/// The most that a sample strays from a steady sine through the two before it: a click.
double roughness(Samples samples, double frequency);

} // namespace afterglow::test
