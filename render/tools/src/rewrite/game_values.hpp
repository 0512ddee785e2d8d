// Rewrites `game.NAME` to read the uniforms and the buffer of cells, and notes what it needs.
#pragma once

#include "compiler/compilation.hpp"

namespace afterglow::render {

/// Different numbers and arrays under `game.` in one shader. They fit `max_uniform_bytes`.
inline constexpr std::size_t max_game_values = 2048;
inline constexpr std::size_t max_game_arrays = 256;

glsl::Tokens rewrite_game_values(glsl::TokenSpan tokens, Compilation& compilation);

} // namespace afterglow::render
