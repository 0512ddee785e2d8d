// Checks all that goes into a plugin, so that no plugin has to. Each throws an Error.
#pragma once

#include "afterglow/render/frame_plan.hpp"
#include "afterglow/render/plugin.hpp"

namespace afterglow::render {

void validate_passes(List<Pass> passes, const Device& device);

/// `plan` is null if no passes run.
void validate_frame(const Frame& frame, const ProgramPlan* plan, const Device& device);

} // namespace afterglow::render
