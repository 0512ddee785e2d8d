// Answers an editor's questions about a script, which may be half typed and full of errors.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"
#include "afterglow/vm/host.hpp"

namespace afterglow::vm {

namespace check {
struct Checked;
}

enum class SymbolKind : std::uint8_t {
    unknown,
    // Given to every script.
    built_in,
    host_function,
    host_iterator,
    host_constant,
    // Declared outside all functions.
    scene,
    variable,
    array,
    pool,
    field,
    function,
    global_inline,
    asset,
    sequence,
    // Declared in a function or a block.
    parameter,
    local,
    loop_variable,
    local_inline,
};

struct SymbolInfo {
    std::string name;
    SymbolKind kind = SymbolKind::unknown;
    /// What it holds, such as "an item of `rocks`", or for a function how it is called. It is
    /// empty where that is not known.
    std::string type;
    Location definition; ///< Has no file if the script does not declare it.
};

/// Each question takes the file, line and column of a Location, as diagnostics give them. A place
/// just after a name counts as on it.
class Analysis {
public:
    /// Checks `script` and its imports as `compile` does. `host` must outlive the analysis.
    Analysis(const GameFiles& files, std::string_view script, const Host& host);

    const Diagnostics& diagnostics() const { return diagnostics_; }
    std::optional<SymbolInfo> symbol_at(const Location& place) const;
    /// Every mention of the symbol at `place`, with its definition, in the order of the source.
    std::vector<Location> references(const Location& place) const;
    /// What `file` declares outside all functions, in order.
    std::vector<SymbolInfo> outline(std::string_view file) const;
    /// The names that may be written at `place`, the nearest first. After a dot they are fields.
    std::vector<SymbolInfo> completions(const Location& place) const;

private:
    Diagnostics diagnostics_;
    std::shared_ptr<const check::Checked> checked_;
};

} // namespace afterglow::vm
