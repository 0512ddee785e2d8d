// Rewrites the instructions that no processor has as sequences of simpler ones, so that a code
// generator need not know them. The interpreter does without this, since for it one long step is
// quicker than many short ones.
#pragma once

#include "ir/module.hpp"

namespace afterglow::vm::expand {

/// Replaces every `random`, every `modulo`, and every `divide` of integers. Where the code
/// generator has no `subtract_product`, each modulo of floats becomes a call.
void expand_operations(const ir::Module& module, ir::Function& function, bool has_subtract_product);

} // namespace afterglow::vm::expand
