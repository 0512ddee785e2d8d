// The loop vectorizer, which runs a loop's turns in groups of eight, one turn in each lane.
//
// A wide copy of the loop goes in front of the scalar one. Its branches become masks, and its
// stores wait until the end of the group. Until then nothing has changed, so the group can bail out
// whenever one of its turns would fault, call out or leave the loop. The scalar loop then runs
// those eight turns, and hands back to the wide one. Stores down the columns of a grid are too many
// to wait, so a loop that has them is wide only if no group can bail out.
//
// plan.hpp decides which loops to widen. wide_run.hpp emits the loops of groups, and body.cpp emits
// one group.
#pragma once

#include "ir/module.hpp"

namespace afterglow::vm::widen {

/// Returns whether any loop was widened.
bool widen_loops(const ir::Module& module, ir::Function& function);

} // namespace afterglow::vm::widen
