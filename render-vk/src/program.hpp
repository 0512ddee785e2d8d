// Passes as compute pipelines.
#pragma once

#include "device/pipelines.hpp"

#include "afterglow/render/frame_plan.hpp"

namespace afterglow::render::vk {

struct CompiledPass {
    CompiledPass(const Gpu& gpu, const Pass& pass);

    PipelineLayout layout;
    Owned<VkPipeline> pipeline;
    DescriptorSets descriptors; ///< A set for each slot.
};

struct CompiledProgram {
    CompiledProgram(const Gpu& gpu, List<Pass> source);

    ProgramPlan plan;
    std::vector<CompiledPass> passes;
};

} // namespace afterglow::render::vk
