// The arithmetic of `#if` and `#elif`.
#pragma once

#include "glsl/macros.hpp"

namespace afterglow::render::glsl {

/// `line` begins with the directive's name. A name that is no macro counts as 0.
bool condition_holds(TokenSpan line, Macros& macros, const Sources& sources);

} // namespace afterglow::render::glsl
