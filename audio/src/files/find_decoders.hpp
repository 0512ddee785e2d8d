// Where the DecoderTable comes from: the host, or else the module.
#pragma once

#include "afterglow/audio/decoder_table.hpp"

namespace afterglow::audio {

/// The module is loaded when it is first asked for. Throws an Error if it is missing or is of
/// another release.
const DecoderTable& find_decoders();

} // namespace afterglow::audio
