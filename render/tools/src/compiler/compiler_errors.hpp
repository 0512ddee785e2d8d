// Turns what glslang says of the rewritten shader into diagnostics about the one the user wrote.
#pragma once

#include "compiler/linker.hpp"

namespace afterglow::render {

/// Adds at least one error. In `log`, line n is token n of the pass, from 1.
void report_compiler_errors(std::string_view log, const LinkedPass& pass, Compilation& compilation);

} // namespace afterglow::render
