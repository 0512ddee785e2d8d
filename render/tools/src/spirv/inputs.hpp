// Turns the samplers that a pass reads into its list of inputs. Each is known by its name.
#pragma once

#include "passes/pass_sources.hpp"
#include "spirv/module.hpp"

namespace afterglow::render {

/// The inputs of one pass, less its buffers and the one for `previous`. That one is not counted
/// because only some forms need it, and a shader must compile in all of them or in none.
inline constexpr std::uint32_t max_pass_images = max_inputs - max_buffers - 1;

/// Until now every sampler has `first_input_binding`. This gives each its own, and notes the images
/// that are needed. The samplers that nothing reads must have been dropped.
std::vector<Input> bind_inputs(SpirvModule& module, const PassSource& pass,
                               Compilation& compilation);

bool is_smooth_image(std::string_view sampler, const PassSource& pass, const ScriptNames& script);

} // namespace afterglow::render
