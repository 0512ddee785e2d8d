// The shader of a game that has none: its 3D world, and its pools as glowing discs.
#pragma once

#include "afterglow/render/script_names.hpp"

namespace afterglow::render {

std::string default_shader_source(const ScriptNames& script);

} // namespace afterglow::render
