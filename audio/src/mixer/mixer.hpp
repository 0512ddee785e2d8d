// The voices that are playing, mixed to memory by OpenAL.
#pragma once

#include "mixer/voice.hpp"

namespace afterglow::audio {

class Mixer {
public:
    Mixer();
    ~Mixer();

    MixSettings& settings() { return settings_; }
    const Sound* find_sound(std::uint32_t number) const;
    /// Music and loops go on with the new version of their sound.
    void use(Sounds sounds);

    /// If no voice is free it takes the least important, or does not play.
    void start(const Cue& cue, float fade_seconds);
    /// Hands a command to the voice that it names.
    void apply(const Command& command);
    void rename(VoiceId voice, VoiceId name);
    void stop_all();

    void render(std::span<float> samples);

private:
    bool make_room(const Sound& sound, bool music);

    std::unique_ptr<Context> context_;
    Sounds sounds_;
    MixSettings settings_;
    std::vector<std::unique_ptr<Voice>> voices_;
    std::vector<float> scratch_;
};

} // namespace afterglow::audio
