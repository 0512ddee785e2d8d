// The classic dialect declares nothing, so its declarations are worked out from how names are used.
#pragma once

#include "afterglow/vm/host.hpp"
#include "syntax/tree.hpp"

namespace afterglow::vm::check {

/// Adds the variables, arrays and `inline`s to `tree`, and the statement `state[0] = dt;`.
void declare_classic_names(syntax::Tree& tree, const Host& host);

} // namespace afterglow::vm::check
