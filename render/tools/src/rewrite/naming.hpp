// Gives the user's names a prefix. No such name can then meet one of desktop GLSL's or of the
// engine's, and a name that the user declares wins over ours.
#pragma once

#include "glsl/outline.hpp"

namespace afterglow::render {

inline constexpr std::string_view user_prefix = "user_";

/// What a field is called after renaming. One that looks like a swizzle keeps its name, since
/// only types could tell the two apart.
std::string field_spelling(std::string_view name);

/// `outline` is that of `tokens`, and `library` that of the engine's definitions.
glsl::Tokens rename_user_names(glsl::TokenSpan tokens, const glsl::Outline& outline,
                               const glsl::Outline& library, glsl::Sources& sources);

} // namespace afterglow::render
