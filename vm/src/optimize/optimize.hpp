// The optimizer's passes. None changes a result, a fault, the order of stores, or what is spent.
#pragma once

#include "ir/module.hpp"

namespace afterglow::vm::optimize {

/// Common subexpression elimination. Folds constants, and drops whatever repeats an earlier
/// computation, load or check.
void remove_redundancy(const ir::Module& module, ir::Function& function);
/// Register promotion. A cell that a loop both reads and writes is read from a phi instead. It is
/// still stored each time, so the state is right wherever the loop may fault.
void promote_cells(const ir::Module& module, ir::Function& function);
/// Loop-invariant code motion. Moves ahead of a loop what every turn would compute or load alike.
void hoist_invariants(const ir::Module& module, ir::Function& function);
/// Loop versioning. Gives a loop whose indexes start from unknown numbers a second copy, which runs
/// when those turn out to be small and whole.
void speculate_on_indexes(const ir::Module& module, ir::Function& function);
/// Computes with integers where floats would be exact, and drops the checks that cannot fail.
void narrow_to_integers(const ir::Module& module, ir::Function& function);
/// If-conversion. Turns branches that only choose between cheap values into selects.
void flatten_branches(const ir::Module& module, ir::Function& function);
/// Lets innermost loops keep their float and wide constants in registers. It comes last, since no
/// other pass sees through a `hold`.
void hold_constants(const ir::Module& module, ir::Function& function);

} // namespace afterglow::vm::optimize
