// Emits one group of eight turns, block by block. The blocks of both arms of a branch follow one
// another, each under the mask of the lanes that come to it.
#pragma once

#include "widen/group.hpp"

namespace afterglow::vm::widen {

/// Returns the new values of the reductions and recurrences. The code goes to `bail_out`, having
/// changed nothing, if the group needs the scalar loop.
CarriedValues emit_body(const Plan& plan, ir::Builder& builder, const GroupStart& start,
                        ir::Label& bail_out);

} // namespace afterglow::vm::widen
