// Stores the sound of a run as a WAV file: 48 kHz, 16-bit, stereo.
#pragma once

#include "afterglow/audio/player.hpp"

#include <filesystem>

namespace afterglow::audio {

/// Every member but the destructor throws an Error if the file cannot be written.
class WavWriter {
public:
    explicit WavWriter(const std::filesystem::path& path);
    ~WavWriter();

    /// Appends as much of `player` as one tick lasts, at `rate` ticks a second. Call it after
    /// Player::play. Fractions of a frame carry over, so the file never drifts from the ticks.
    void write_tick(Player& player, float rate);
    /// Completes the file.
    void close();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace afterglow::audio
