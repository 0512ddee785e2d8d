// The words of GLSL ES 3.00, the language of Shadertoy. Every other name is free for a shader's
// own use, whatever desktop GLSL makes of it.
#pragma once

#include <set>
#include <string_view>

namespace afterglow::render::glsl {

using Names = std::set<std::string_view>;

bool is_type(std::string_view word);
/// Types included.
bool is_keyword(std::string_view word);
const Names& built_in_functions();
/// The uniforms and samplers that Shadertoy gives every shader, with their older names.
const Names& shadertoy_names();
/// Whether the word could select components of a vector, as `xy` and `rgb` do.
bool is_swizzle(std::string_view word);
/// `=`, `+=` and their kin.
bool is_assignment(std::string_view symbol);
bool is_identifier(std::string_view text);

/// The words of a text, in which single spaces part them.
Names words_of(std::string_view text);

} // namespace afterglow::render::glsl
