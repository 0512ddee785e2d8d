// A sound that is ready to play: a file, a synthesizer patch or a song. Patches and songs are
// rendered as they play and long files are streamed, so loading one is quick.
#pragma once

#include "afterglow/audio/song.hpp"
#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"

#include <memory>
#include <optional>
#include <variant>

namespace afterglow::audio {

inline constexpr int output_rate = 48'000;

struct Description {
    std::variant<std::string, Patch, Song> source; ///< A string names a file of the game.
    /// In seconds for a file, in beats for a song. Either one makes it loop.
    std::optional<float> loop_start;
    std::optional<float> loop_end;
    std::optional<bool> loop;  ///< Unset: songs loop, as do files with loop points.
    std::optional<bool> music; ///< Unset: songs and long files are music.
    float volume = 1;
    float priority = 0;
    float distance = 10;

    bool operator==(const Description&) const = default;
};

/// One playing of a sound. Frames count from its beginning, and go on counting through loops.
class Stream {
public:
    virtual ~Stream() = default;
    /// Fills `samples` with interleaved frames, and returns how many: fewer than fit once the
    /// sound ends. The first call may begin at any frame; each later one follows on.
    virtual std::size_t read(std::int64_t first, std::span<float> samples) = 0;
    /// From `frame` on, the loop does not go round again. Only the first call counts.
    virtual void release(std::int64_t frame) = 0;
};

/// What the mixer knows of a sound.
struct Traits {
    int rate = output_rate;
    int channels = 1;
    double seconds = 0; ///< Played once through.
    bool loops = false;
    bool music = false;
    std::size_t bytes = 0; ///< Of the samples or notes that it keeps in memory.
};

class Sound {
public:
    explicit Sound(Description description) : description_(std::move(description)) {}
    virtual ~Sound() = default;

    const Description& description() const { return description_; }
    const Traits& traits() const { return traits_; }
    /// The stream must not outlive this object.
    virtual std::unique_ptr<Stream> open() const = 0;
    /// Whether what it was loaded from is still as it was.
    virtual bool is_current(const GameFiles& /*files*/) const { return true; }

protected:
    Traits traits_;

private:
    Description description_;
};

/// A game's sounds by their numbers in the script. Entries may be null.
using Sounds = std::vector<std::shared_ptr<const Sound>>;

/// Gives `previous` back if neither the description nor the file has changed. The numbers of a
/// patch or song must lie within their settings' bounds. Throws an Error with no place.
std::shared_ptr<const Sound> load_sound(Description description, const GameFiles& files,
                                        std::shared_ptr<const Sound> previous = nullptr);

} // namespace afterglow::audio
