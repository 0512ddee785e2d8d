// Reads the samples of a sound file, through libsndfile.
#pragma once

#include "afterglow/core/game_files.hpp"

#include <sndfile.h>

#include <optional>
#include <span>

namespace afterglow::audio {

class Decoder {
public:
    /// Throws an Error if the file is missing, is cut short or is not a sound that can be played.
    Decoder(const GameFiles& files, std::string_view name);

    int rate() const { return info_.samplerate; }
    int channels() const { return info_.channels; }
    std::int64_t frames() const { return info_.frames; }
    std::string format_name() const;
    /// The first frame of the loop that the file stores, and the one after its last.
    std::optional<std::pair<std::int64_t, std::int64_t>> stored_loop() const;

    /// Decodes the frames from `first` on, and returns how many there were. The rest of `samples`
    /// is left as it was.
    std::int64_t read(std::int64_t first, std::span<float> samples);

private:
    bool is_cut_short();
    bool seek(std::int64_t frame);

    std::unique_ptr<std::istream> bytes_;
    SF_INFO info_{};
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
    std::int64_t next_ = 0;
};

} // namespace afterglow::audio
