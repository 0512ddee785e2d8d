// Makes the samplers that a pass reads its inputs. Each is known by its name.
#pragma once

#include "passes/pass_sources.hpp"
#include "spirv/module.hpp"

namespace afterglow::render {

/// Of the inputs of one pass, those that are not buffers.
inline constexpr std::uint32_t max_pass_images = max_inputs - max_buffers;

/// Until now every sampler has `first_input_binding`. This gives each its own, and notes the images
/// that are needed. The samplers that nothing reads must have been dropped.
std::vector<Input> bind_inputs(SpirvModule& module, const PassSource& pass,
                               Compilation& compilation);

bool is_smooth_image(std::string_view sampler, const PassSource& pass, const ScriptNames& script);

} // namespace afterglow::render
