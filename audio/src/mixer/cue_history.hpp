// What became of the music and the loops, by the game's time, so that they can be taken up again
// at any moment that a rewind reaches.
#pragma once

#include "mixer/controls.hpp"

#include <deque>
#include <limits>

namespace afterglow::audio {

/// Times are seconds of the game, and never fall from one call to the next but in `rewind`.
class CueHistory {
public:
    void start(double time, const Cue& cue);
    void apply(double time, const Command& command);
    /// False if no voice that has not been stopped is called `voice`.
    bool rename(VoiceId voice, VoiceId name);
    /// The voices that had begun and had not been stopped at `time`, as they stood then.
    std::vector<Cue> cues_at(double time) const;
    /// Forgets what happened from `time` on.
    void rewind(double time);

private:
    struct Keyframe {
        double time;
        Cue cue;

        Cue at(double other_time) const;
    };
    /// One voice, with a keyframe for its start and for each change to its controls.
    struct Timeline {
        double start;
        std::deque<Keyframe> keyframes; ///< Never empty.
        double end = std::numeric_limits<double>::infinity();
    };

    std::vector<Timeline>::iterator find_playing(VoiceId voice);

    std::vector<Timeline> timelines_;
};

} // namespace afterglow::audio
