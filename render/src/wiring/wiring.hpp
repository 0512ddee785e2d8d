// Finds where in one version of a script the things are that a shader needs.
#pragma once

#include "wiring/compiled_shader.hpp"

namespace afterglow::render {

struct ValueSource {
    enum class Kind : std::uint8_t { constant, cell, count, engine };
    Kind kind = Kind::constant;
    std::uint32_t index = 0; ///< Of a cell, a pool or an engine value.
    float constant = 0;
};

struct PoolSource {
    const Pool* pool = nullptr;
    std::vector<const Field*> fields;
    std::size_t circle_fields = 0; ///< How many of them place an item, if it is binned.
};

/// One source for each need. It points into the script's layout.
struct Wiring {
    std::vector<ValueSource> values;
    std::vector<const Array*> arrays;
    std::vector<PoolSource> pools;
    std::vector<const Image*> images;
};

/// Empty if the script lacks something, or has it as another kind.
std::optional<Wiring> wire(const Needs& needs, const ScriptNames& script);

std::optional<ValueSource> find_value(const ValueNeed& need, const ScriptNames& script);
/// An array of the script's own that is not a variable, or null.
const Array* find_script_array(std::string_view name, const ScriptNames& script);
const Pool* find_script_pool(std::string_view name, const ScriptNames& script);
/// All that may follow `game.`.
std::vector<std::string> game_names(const ScriptNames& script);

} // namespace afterglow::render
