// Code versioning. Compiles some blocks twice: once behind a test that certain numbers are small
// and whole, and once as they were, for when the test fails.
#pragma once

#include "ir/flow.hpp"

namespace afterglow::vm::optimize {

struct Guarded {
    /// Blocks in a row that are entered only by the jump from `preheader`. They need not repeat.
    ir::Loop blocks;
    std::vector<ir::Value> guesses;
};

/// The parts must be in order, and must not overlap. The blocks behind the tests keep their
/// numbers.
void make_versions(ir::Function& function, const ir::Flow& flow, std::span<const Guarded> parts);

} // namespace afterglow::vm::optimize
