// A game's shader once it is compiled: passes that a renderer can run, and what they read.
#pragma once

#include "afterglow/render/plugin.hpp"
#include "afterglow/render/script_names.hpp"

#include <memory>

namespace afterglow::render {

struct CompiledShader;
/// Never changes once it is made, so threads may share it.
using Shader = std::shared_ptr<const CompiledShader>;

/// Picks the form that suits `device` out of what bake_shader made. Needs no compiler.
Shader unpack_shader(std::string_view baked, const Device& device);

/// For Renderer::prepare. Their lists last as long as the shader does.
std::vector<Pass> passes_of(const Shader& shader);

/// Whether a pass samples the 3D layer. If none does, there is no need to make its triangles.
bool reads_world(const Shader& shader);
bool reads_minimap(const Shader& shader);
bool reads_keyboard(const Shader& shader);

} // namespace afterglow::render
