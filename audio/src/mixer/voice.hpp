// One playing sound. It feeds an OpenAL source just ahead of the mixing, so loops, releases and
// streaming are the same for every kind of sound, and it eases every change, so that none clicks.
#pragma once

#include "afterglow/audio/sound.hpp"
#include "mixer/controls.hpp"
#include "mixer/openal.hpp"

namespace afterglow::audio {

/// What all voices share.
struct MixSettings {
    Volumes volumes;
    Listener listener;
    float speed = 1;
};

class Voice {
public:
    Voice(std::shared_ptr<const Sound> sound, const Cue& cue, float fade_seconds);

    const Sound& sound() const { return *sound_; }
    /// Where it stands now.
    const Cue& cue() const { return cue_; }
    bool has_begun() const { return source_.has_value(); }
    bool is_stopping() const { return fade_level_.target == 0; }
    /// It was stopped before it began.
    bool is_over_unheard() const { return !has_begun() && is_stopping() && fade_level_.value == 0; }
    /// How much of it is still to be heard, as loudness times the seconds left. When the voices run
    /// out, the least audible is stolen.
    double audibility(const MixSettings& settings) const;

    void rename(VoiceId name) { cue_.voice = name; }
    void apply(const Command& command);
    void stop(float seconds);
    /// Readies the next `frames` of the mix. Returns false once it is over.
    bool prepare(std::size_t frames, const MixSettings& settings, std::vector<float>& scratch);

private:
    /// A value that moves to its target at a steady rate.
    struct Ramp {
        float value = 0;
        float target = 0;
        float seconds_left = 0;

        void move_to(float new_target, float seconds);
        void advance(float seconds);
    };
    struct Placement {
        float gain = 0;
        float pan = 0;
        float pitch = 1;

        bool operator==(const Placement&) const = default;
    };

    Placement target_placement(const MixSettings& settings) const;
    void begin();
    void update_source() const;
    bool feed(std::size_t frames, std::vector<float>& scratch);

    std::shared_ptr<const Sound> sound_;
    Cue cue_;
    Ramp volume_;
    Ramp fade_level_; ///< Fades in and out, from 0 to 1.
    Placement placement_;
    std::unique_ptr<Stream> stream_;
    std::int64_t next_frame_ = 0;
    bool drained_ = false;
    std::optional<Source> source_;
};

} // namespace afterglow::audio
