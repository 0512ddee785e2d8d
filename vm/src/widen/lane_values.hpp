// The values of a group whose lanes depend on one another, so that they cannot simply be computed
// eight at a time: what the loop carries from turn to turn, random numbers, and wrapping indexes.
#pragma once

#include "widen/group.hpp"

namespace afterglow::vm::widen {

/// Gives lanes to the phi of a recurrence, and returns its value after the eighth turn.
Value unroll_recurrence(Group& group, const Carried& recurrence);
/// What a reduction comes to, once the whole group has been emitted.
Value reduce(Group& group, const Carried& reduction);
/// Bails out if any turn has changed a guarded value.
void guard(Group& group, const Carried& guarded);

/// The numbers that the lanes would get from the instruction `random` if they ran one by one.
Value draw_lanes(Group& group, Value random);
/// Moves the generator past what the group has drawn.
void finish_draws(Group& group);

/// The first lane of one of Plan::unwrapped. Bails out unless the other lanes follow it.
Value require_no_wrap(Group& group, const ir::Instruction& remainder);

} // namespace afterglow::vm::widen
