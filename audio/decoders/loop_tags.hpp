// The loop that an Ogg or FLAC file states among its Vorbis comments. libsndfile shows only the
// standard ones, such as the title.
#pragma once

#include "decoder.hpp"

namespace afterglow::audio::decoders {

/// In frames at `rate`, and not yet held within the file. Nothing for a file of another format.
std::optional<Loop> tagged_loop(const FileBytes& bytes, int rate);

} // namespace afterglow::audio::decoders
