// What the commands have made of one voice, apart from the sound that it plays.
#pragma once

#include "afterglow/audio/commands.hpp"

#include <optional>

namespace afterglow::audio {

struct Controls {
    float volume = 1;
    float pitch = 1;
    float pan = 0;
    std::optional<Point> position;

    void apply(const Command& command) {
        if (command.action == Action::release || command.action == Action::stop)
            return;
        if (command.action == Action::place) {
            position = command.position;
            return;
        }
        volume = within(command.volume, 0, max_volume);
        if (command.action == Action::fade)
            return;
        pitch = within(command.pitch, min_pitch, max_pitch);
        pan = command.pan < 0 ? -within(-command.pan, 0, 1) : within(command.pan, 0, 1);
    }

    bool operator==(const Controls&) const = default;
};

/// All that it takes to start a voice, or to take one up part of the way through.
struct Cue {
    VoiceId voice = 0;
    std::uint32_t sound = 0;
    bool music = false;
    Controls controls;
    double played = 0;              ///< Seconds of the sound.
    std::optional<double> released; ///< What `played` was then.
};

} // namespace afterglow::audio
