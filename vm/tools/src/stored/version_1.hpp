// Rewrites the code of a version-1 cartridge so that it plays as it did.
//
// There a string was the bare number of its literal, which nothing in the code tells from any other
// number, and each literal had one set of values in a hidden array. Cells stay that way, and a
// generated function makes a real string wherever one is shown. Also, the engine used to tell a
// wrap from travel by a pool's velocity, and generated code now does that before each sweep.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"

namespace afterglow::vm::stored {

/// `code` must have been verified, and is again afterwards.
void upgrade_from_version_1(bytecode::Code& code, Layout& layout, const Host& host);

} // namespace afterglow::vm::stored
