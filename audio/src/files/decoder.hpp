// Reads the samples of a sound file. A decoder is quick only when each read follows on from the
// last, so each reader of a file wants its own.
#pragma once

#include "files/file_bytes.hpp"

#include <optional>

namespace afterglow::audio {

/// The first frame of a loop, and the one after its last.
using Loop = std::pair<std::int64_t, std::int64_t>;

struct FileFacts {
    std::string format_name;
    int rate = 0;
    int channels = 0;
    std::int64_t frames = 0;
    std::optional<Loop> loop; ///< The one that the file stores.
};

class Decoder {
public:
    virtual ~Decoder() = default;

    const FileFacts& facts() const { return facts_; }
    /// Another decoder of the same file. Throws an Error if the file has been spoilt meanwhile.
    virtual std::unique_ptr<Decoder> open_again() const = 0;

    /// Decodes the frames from `first` on, and returns how many there were. The rest of `samples`
    /// is left as it was.
    std::int64_t read(std::int64_t first, std::span<float> samples);

protected:
    /// Lossy frames build on those before them, and are exact only so long after a jump.
    static constexpr std::int64_t settling_frames = 16'384;

    /// From where to decode so that `frame` comes out exactly, or else a loop's seam would click.
    virtual std::int64_t landing_for(std::int64_t frame) const = 0;
    /// Returns the frame reached, which is negative on failure.
    virtual std::int64_t jump(std::int64_t frame) = 0;
    /// Decodes the next frames, and returns how many.
    virtual std::int64_t decode(std::span<float> samples) = 0;

    FileFacts facts_;

private:
    bool seek(std::int64_t frame);

    std::int64_t next_ = 0;
};

/// Throws an Error if the file is missing, is cut short or is not a sound that can be played.
std::unique_ptr<Decoder> open_decoder(const GameFiles& files, std::string_view name);

} // namespace afterglow::audio
