// Makes a shader's top level hold nothing but plain variables, constants, types and functions.
#pragma once

#include "glsl/tokens.hpp"
#include "glsl/vocabulary.hpp"

namespace afterglow::render {

/// Drops precisions. A `uniform`, `in` or `out` becomes a variable, which copies Shadertoy's
/// uniform of that name if there is one. A `const` that the compiler cannot work out becomes a
/// variable too. Samplers are taken out, and their names are added to `samplers`. Each
/// `switch` gets a last `break`.
glsl::Tokens make_globals_plain(glsl::TokenSpan tokens, glsl::Sources& sources,
                                glsl::Names& samplers);

} // namespace afterglow::render
