// Rewrites `each` and `all_of` as loops over lists of items, and notes the fields that they read.
#pragma once

#include "compiler/compilation.hpp"

namespace afterglow::render {

/// Loops that differ in their pool, their kind or their margin.
inline constexpr std::size_t max_pool_loops = 128;

glsl::Tokens rewrite_pool_loops(glsl::TokenSpan tokens, Compilation& compilation);

/// The types and functions that the rewritten loops use, once every pass has been rewritten.
std::string pool_loop_definitions(const Compilation& compilation);

} // namespace afterglow::render
