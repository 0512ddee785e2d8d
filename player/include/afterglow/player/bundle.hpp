// A baked game as bytes, which is how it is shipped. A bundle holds what the compilers and
// importers made, so the player needs none of them. It travels with its player, and no other can
// read it.
//
// The bytes are a line that names the release, and then an archive (see core/archive.hpp) as one
// Zstandard frame with its checksum. Sound files are not in it: they stay beside it, as the author
// encoded them, so that long ones can be streamed.
#pragma once

#include "afterglow/player/game.hpp"

namespace afterglow::player {

struct Bundle {
    std::shared_ptr<const Game> game;
    std::string shader; ///< In every form. render::unpack_shader picks the one for a device.
};

std::string write_bundle(const Bundle& bundle);

/// The names of the files that must be shipped beside the game's bundle.
std::set<std::string> sound_files_of(const Game& game);

/// Throws an Error if the bytes are damaged or from another release, or a sound file is missing.
Bundle read_bundle(std::string_view bytes, const GameFiles& sound_files);

} // namespace afterglow::player
