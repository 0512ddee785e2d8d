// Gives a shader's own names one or two letters.
#pragma once

#include "glsl/tokens.hpp"
#include "glsl/vocabulary.hpp"

namespace afterglow::render {

/// Names in `reserved` mean something to the engine, so none is changed or given out.
glsl::Tokens shorten_names(glsl::Tokens tokens, const glsl::Names& reserved,
                           glsl::Sources& sources);

} // namespace afterglow::render
