// Makes a shader small for a cartridge, without changing its picture.
#pragma once

#include "afterglow/render/script_names.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include <map>

namespace afterglow::render {

/// Every file that the shader in `file` needs, by name. Each pass has its includes and macros
/// written in, short names, and no comments, spaces or unused functions. Images and Shadertoy's
/// JSON stay as they are. Throws an Error, though not for every shader that would not compile.
std::map<std::string, std::string> minify_shader(const GameFiles& files, const std::string& file,
                                                 const ScriptNames& script);

} // namespace afterglow::render
