// What the compiler's back end makes of a program, for people and for tests. The answers are those
// for a processor with wide loops, whichever one this is.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/vm/program.hpp"

#include <string>
#include <vector>

namespace afterglow::vm {

/// A note for each loop over a pool or a range: that it runs eight wide, or why it does not.
std::vector<Diagnostic> explain_loops(const Program& program, const Host& host);

/// The optimized IR as text, as the native code generator is given it.
std::string list_ir(const Program& program, const Host& host);

/// Builds the IR with and without wide loops, and verifies it after lowering and after every pass.
/// Throws a std::logic_error that names the pass and shows the function, if one has left it broken.
void verify_passes(const Program& program, const Host& host);

} // namespace afterglow::vm
