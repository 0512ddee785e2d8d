// MP3, through libmpg123. libsndfile would guess the length of a file that states none, and stop
// playing there.
#pragma once

#include "decoder.hpp"

namespace afterglow::audio::decoders {

/// Whether the bytes at `place` are those with which every frame begins.
bool is_mp3_frame(const FileBytes& bytes, std::int64_t place);

/// Throws BadFile if the file is cut short or has no frames.
std::unique_ptr<Decoder> open_mp3_decoder(const FileBytes& bytes);

} // namespace afterglow::audio::decoders
