// Refuses shaders that would overflow the stack of a compiler or a driver, or keep one busy for
// hours. Each check throws an Error.
#pragma once

#include "glsl/tokens.hpp"
#include "spirv/module.hpp"

namespace afterglow::render {

/// Operators in one expression, with those of the expressions around it.
inline constexpr std::size_t max_expression_depth = 4000;
/// Tokens in a function once every call in it has been inlined, as drivers do.
inline constexpr std::size_t max_inlined_tokens = 2'000'000;
/// Numbers in all the variables of one pixel.
inline constexpr std::size_t max_variable_numbers = 131'072;

void check_complexity(glsl::TokenSpan tokens, const glsl::Sources& sources);
void check_memory(const SpirvModule& module, const glsl::Sources& sources);

} // namespace afterglow::render
