// Compiles a stretch of code twice: behind a test that some numbers are small and whole, and as it
// was.
#pragma once

#include "ir/flow.hpp"

namespace afterglow::vm::optimize {

struct Guarded {
    /// Blocks in a row that are entered only by the jump from `preheader`. They need not repeat.
    ir::Loop stretch;
    std::vector<ir::Value> guesses;
};

/// The stretches are in order, and apart. The blocks behind the tests keep their numbers.
void make_versions(ir::Function& function, const ir::Flow& flow, std::span<const Guarded> parts);

} // namespace afterglow::vm::optimize
