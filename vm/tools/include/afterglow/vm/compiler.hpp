// Source to Program, and Program to bytes and back.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "afterglow/vm/program.hpp"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace afterglow::vm {

struct CompileOptions {
    /// The version being replaced. The state that carries over from it may hold its assets, and
    /// stand in the middle of its sequences.
    const Program* previous = nullptr;
    /// Values that stand in for those of constant `inline`s, by name.
    std::map<std::string, float> overrides;
};

/// Compiles `script` and its imports; a `*.source` file is in the classic dialect. Returns null
/// if it added errors to `diagnostics`.
std::shared_ptr<const Program> compile(const GameFiles& files, std::string_view script,
                                       const Host& host, Diagnostics& diagnostics,
                                       const CompileOptions& options = {});

struct EncodeOptions {
    /// If given, the only names that are stored, but for those of saved values and watched fields:
    /// what the shader and the host look up. `decode` makes up others, which begin with `#`.
    std::optional<std::set<std::string>> names;
};

/// The stored form: the layout, the declarations and the code, with no source places. `program`
/// was compiled with no `previous`.
std::string encode(const Program& program, const Host& host, const EncodeOptions& options = {});
/// Reads and verifies the stored form. Throws an Error if it is not a sound program.
std::shared_ptr<const Program> decode(std::string_view bytes, const Host& host);
/// The bytecode as text, for people. The last line, `bytecode: N bytes`, gives the size of the
/// whole stored form with no names.
std::string list_bytecode(const Program& program, const Host& host);

} // namespace afterglow::vm
