// Most games fade the picture with `previous(fragCoord)`. That is one texel, which a software
// renderer fetches several times faster than it filters four.
#pragma once

#include "glsl/tokens.hpp"

namespace afterglow::render {

/// Makes such calls fetch, where `fragCoord` provably is the pixel's own.
glsl::Tokens fetch_own_pixel(glsl::TokenSpan tokens, glsl::Sources& sources);

} // namespace afterglow::render
