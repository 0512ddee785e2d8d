// The optimizer. No pass changes a result, a fault, the order of stores, or what is spent.
#pragma once

#include "ir/module.hpp"

namespace afterglow::vm::optimize {

/// Runs the passes below, in a good order.
void optimize_function(const ir::Module& module, ir::Function& function);

/// Folds constants, and drops what repeats an earlier computation, load, check or branch.
void remove_redundancy(const ir::Module& module, ir::Function& function);
/// Keeps in a register each cell that a loop both reads and writes. It is still stored each time.
void promote_cells(const ir::Module& module, ir::Function& function);
/// Moves ahead of a loop what it would compute or load alike on every turn.
void hoist_invariants(const ir::Module& module, ir::Function& function);
/// Copies each loop whose indexes start from unknown numbers, for when those are small and whole.
void speculate_on_indexes(ir::Function& function);
/// Computes with integers where floats would be exact, and drops the checks that cannot fail.
void narrow_to_integers(const ir::Module& module, ir::Function& function);
/// Hands a turn the number that the turn before it stored, in place of a load of that cell.
void forward_echoes(const ir::Module& module, ir::Function& function);
/// Turns branches that only choose between cheap values into selects.
void flatten_branches(ir::Function& function);

// For native code, after all else.

/// Makes quicker the loops in which each cell that is loaded gives the index of the next.
void shorten_links(ir::Function& function);
/// Lets innermost loops keep their float constants in registers.
void hold_constants(ir::Function& function);

} // namespace afterglow::vm::optimize
