// The maths that wide code calls out for.
#pragma once

#include "bytecode/operations.hpp"

#include <cstdint>

namespace afterglow::vm::native {

/// The address of the function for eight lanes of `op`. It takes and returns AVX vectors, and
/// counts on the processor to flush tiny numbers.
std::uintptr_t wide_maths_function(bytecode::Op op);

} // namespace afterglow::vm::native
