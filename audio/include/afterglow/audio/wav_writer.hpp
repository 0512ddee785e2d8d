// Stores the sound of a run as a WAV file: 48 kHz, 16-bit, stereo.
#pragma once

#include "afterglow/audio/player.hpp"

#include <filesystem>
#include <fstream>

namespace afterglow::audio {

/// Every member but the destructor throws an Error if the file cannot be written.
class WavWriter {
public:
    explicit WavWriter(const std::filesystem::path& path);
    /// Completes the file as far as it can, so that a run that faults still leaves its sound.
    ~WavWriter();

    /// Appends as much of `player` as one tick lasts, at `rate` ticks a second. Call it after
    /// Player::play. Fractions of a frame carry over, so the file never drifts from the ticks.
    void write_tick(Player& player, float rate);
    /// Completes the file.
    void close();

private:
    void write_header();
    void check_file() const;

    std::string name_;
    std::ofstream file_;
    double frames_due_ = 0;
    std::int64_t frames_written_ = 0;
    std::vector<float> samples_;
    std::vector<std::int16_t> stored_;
};

} // namespace afterglow::audio
