// Reads a script and its imports into one tree.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "afterglow/vm/host.hpp"
#include "syntax/tree.hpp"

namespace afterglow::vm::syntax {

/// Leaves out what it cannot parse, and reports it. Throws an Error if `script` cannot be read.
Tree parse(const GameFiles& files, std::string_view script, const Host& host, SourceMap& sources,
           Reporter& reporter);

} // namespace afterglow::vm::syntax
