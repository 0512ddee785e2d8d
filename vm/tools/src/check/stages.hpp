// Runs the stages of the checker over a script, each once. A folder holds each:
//
//     syntax tree → resolve → infer → emit, which has `sequences` lower each sequence → bytecode
//
// The first two run whatever is wrong with the script, so that an editor can ask what they found.
#pragma once

#include "check/infer/infer.hpp"

namespace afterglow::vm::check {

/// What each stage has made, as far as it came.
struct Checked {
    Checked(const GameFiles& files, std::string_view script, const Host& host,
            const CompileOptions& options, Diagnostics& diagnostics);
    Checked(const Checked&) = delete;
    Checked& operator=(const Checked&) = delete;

    SourceMap sources;
    syntax::Tree tree;
    Resolved resolved;
    Types types;
    std::shared_ptr<const Program> program; ///< Null if there are errors.
};

} // namespace afterglow::vm::check
