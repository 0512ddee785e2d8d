// Leaves no value undefined, as WebGL does: variables and `out` parameters start at zero, and a
// function that ends with no `return` gives zero. `discard`, which compute shaders lack, becomes
// a flag that the entry point reads.
#pragma once

#include "glsl/tokens.hpp"

namespace afterglow::render {

glsl::Tokens start_at_zero(glsl::TokenSpan tokens, glsl::Sources& sources);

} // namespace afterglow::render
