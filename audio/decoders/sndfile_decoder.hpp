// WAV, Ogg and FLAC, through libsndfile.
#pragma once

#include "decoder.hpp"

namespace afterglow::audio::decoders {

/// Throws BadFile if the file is cut short or is of no known format.
std::unique_ptr<Decoder> open_sndfile_decoder(const FileBytes& bytes);

} // namespace afterglow::audio::decoders
