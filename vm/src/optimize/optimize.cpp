#include "optimize/optimize.hpp"

#include <algorithm>

namespace afterglow::vm::optimize {

void optimize_function(const ir::Module& module, ir::Function& function) {
    const bool has_loops = std::ranges::any_of(function.blocks, &ir::Block::repeats);
    remove_redundancy(module, function);
    if (has_loops) {
        hoist_invariants(module, function);
        promote_cells(module, function);
        speculate_on_indexes(function);
    }
    // Code that runs once in a tick is not worth the time that the rest would add to a reload.
    if (has_loops || function.component != ir::none) {
        narrow_to_integers(module, function);
        flatten_branches(function);
        hoist_invariants(module, function);
        remove_redundancy(module, function);
        forward_echoes(module, function);
    }
}

} // namespace afterglow::vm::optimize
