// What the decoders of all formats have in common: reading from any frame with exact results.
#pragma once

#include "file_bytes.hpp"

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>

namespace afterglow::audio::decoders {

/// The first frame of a loop, and the one after its last.
using Loop = std::pair<std::int64_t, std::int64_t>;

/// Thrown inside the module, and handed out as a Refusal.
class BadFile : public std::runtime_error {
public:
    static BadFile cut_short() { return {"is cut short or damaged", "export it again"}; }
    static BadFile unreadable(const std::string& why) {
        return {"cannot be read as a sound: " + why,
                "a sound file is WAV, Ogg Vorbis, FLAC or MP3"};
    }

    const char* hint() const { return hint_; }

private:
    BadFile(const std::string& why, const char* hint) : std::runtime_error(why), hint_(hint) {}

    const char* hint_;
};

/// Fills a field of the table with as much of `text` as fits.
template <std::size_t Capacity>
void set_text(char (&field)[Capacity], std::string_view text) {
    field[text.copy(field, Capacity - 1)] = '\0';
}

class Decoder {
public:
    virtual ~Decoder() = default;

    const FileFacts& facts() const { return facts_; }
    /// Another decoder of the same file, only for reading frames. Throws BadFile if the file has
    /// been spoilt meanwhile.
    virtual std::unique_ptr<Decoder> open_again() const = 0;

    /// Decodes the frames from `first` on, and returns how many there were. The rest of `samples`
    /// is left as it was.
    std::int64_t read(std::int64_t first, std::span<float> samples);

protected:
    /// A lossy format builds each frame on those before it, so after a jump this many are decoded
    /// and thrown away.
    static constexpr std::int64_t preroll_frames = 16'384;

    /// From where to decode so that `frame` comes out exactly, or else a loop's seam would click.
    virtual std::int64_t preroll_start(std::int64_t frame) const = 0;
    /// Returns the frame reached, which is negative on failure.
    virtual std::int64_t jump(std::int64_t frame) = 0;
    /// Decodes the next frames, and returns how many.
    virtual std::int64_t decode(std::span<float> samples) = 0;

    FileFacts facts_;

private:
    bool seek(std::int64_t frame);

    std::int64_t next_ = 0;
};

} // namespace afterglow::audio::decoders
