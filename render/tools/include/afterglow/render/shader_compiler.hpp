// Compiles a game's shader, a lone Shadertoy shader or Shadertoy's JSON export into passes that
// any renderer can run.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"
#include "afterglow/render/shader.hpp"

namespace afterglow::render {

inline constexpr std::size_t max_shader_file_bytes = std::size_t{4} << 20;

/// Compiles `file`, with its includes and the buffers that stand beside it; an empty name gives
/// the default shader. Of `device`, the name and limits do not matter. Returns null if
/// it added errors to `diagnostics`. May be called on any thread.
Shader compile_shader(const GameFiles& files, std::string_view file, const ScriptNames& script,
                      const Device& device, Diagnostics& diagnostics);

/// As compile_shader, in every form that a device may ask for. The bytes are for unpack_shader.
/// Returns none if it added errors to `diagnostics`.
std::string bake_shader(const GameFiles& files, std::string_view file, const ScriptNames& script,
                        Diagnostics& diagnostics);

/// Does the part of the first compile that needs no shader, to be run while a renderer starts.
void warm_up_shader_compiler();

/// Whether `shader` serves a changed script as it is. Takes microseconds. Changed values, sizes
/// and places of cells never call for a compile; a name that has gone or changed its kind does.
bool fits(const Shader& shader, const ScriptNames& script);

} // namespace afterglow::render
