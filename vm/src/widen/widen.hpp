// Runs loops eight turns at a time.
//
// A wide copy of the loop goes in front of the scalar one. Branches become masks, and stores wait
// until the end of the group. So until then the group can be abandoned, whenever one of its turns
// would fault, call out or leave the loop: the scalar loop then runs those turns, and hands back.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/vm/program.hpp"
#include "ir/module.hpp"

namespace afterglow::vm::widen {

void widen_loops(const ir::Module& module, ir::Function& function);

/// See vm::explain_loops. The module is optimized, but not yet widened.
std::vector<Diagnostic> explain(const ir::Module& module, const Program& program, const Host& host);

} // namespace afterglow::vm::widen
