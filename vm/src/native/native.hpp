// Turns the IR into x86-64 code.
#pragma once

#include "runtime/runtime.hpp"

namespace afterglow::vm::native {

/// Scalar code needs AVX.
bool supported();
/// Wide loops and `subtract_product` need AVX2 and FMA.
bool wide_supported();

/// The module must have been built for a Target that this processor supports.
/// `runtime` must outlive the result. Throws an Error if the system forbids generated code.
std::unique_ptr<runtime::Executable> generate(const ir::Module& module, runtime::Runtime& runtime);

} // namespace afterglow::vm::native
