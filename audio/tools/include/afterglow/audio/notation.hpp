// Reads the text in which a track's notes are written. docs/songs.md gives the notation.
#pragma once

#include "afterglow/audio/song.hpp"
#include "afterglow/core/diagnostics.hpp"

#include <map>
#include <string>

namespace afterglow::audio {

inline constexpr double max_song_steps = 100'000;
inline constexpr int max_group_depth = 32;

/// Reads the tracks of one song in order, so that each may use the patterns of those before it.
class NotationReader {
public:
    /// Throws an Error that points into `text`, whose string literal stands at `place`.
    Phrase read(std::string_view text, const Location& place);
    /// A measure of the work so far. It counts a note each time that it is copied.
    std::size_t notes_written() const { return notes_written_; }

private:
    class Parser;
    std::map<std::string, Phrase, std::less<>> patterns_;
    std::size_t notes_written_ = 0;
};

} // namespace afterglow::audio
