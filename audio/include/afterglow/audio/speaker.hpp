// Plays a Player on the sound device, from a thread of its own, so that a slow frame cannot break
// up the sound. With no device the Player runs on unheard until one turns up.
#pragma once

#include "afterglow/audio/player.hpp"

#include <chrono>
#include <functional>
#include <thread>

namespace afterglow::audio {

/// Where a Speaker sends its samples.
class Output {
public:
    virtual ~Output() = default;
    /// Whether it is running short of samples. Empty once the device is lost.
    virtual std::optional<bool> needs_samples() = 0;
    virtual void write(std::span<const float> samples) = 0;
};

struct SpeakerOptions {
    /// Gives null if there is no device. Unset: the system's default device.
    std::function<std::unique_ptr<Output>()> open;
    /// Called on the speaker's thread, once each time that the game falls silent. Unset: a line on
    /// standard error.
    std::function<void(const Diagnostic&)> warn;
    std::chrono::milliseconds retry{2000};
};

class Speaker {
public:
    /// Returns at once. `player` must outlive this object.
    explicit Speaker(Player& player, SpeakerOptions options = {});

private:
    std::jthread thread_;
};

} // namespace afterglow::audio
