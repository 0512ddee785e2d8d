#include "program.hpp"

#include "frame_slot.hpp"

#include "afterglow/render/llvmpipe.hpp"

namespace afterglow::render::vk {
namespace {

std::vector<VkDescriptorSetLayoutBinding> bindings_of(const Gpu& gpu, const Pass& pass) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    const auto add = [&](std::uint32_t binding, VkDescriptorType type) {
        bindings.push_back({binding, type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    };
    add(uniform_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    if (pass.target != no_target)
        add(target_binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    if (pass.target != no_target && gpu.adapter.description.llvmpipe)
        add(llvmpipe::previous_binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    if (pass.shows)
        add(shown_binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    for (std::uint32_t index = 0; index < pass.inputs.size; ++index) {
        add(first_input_binding + index, pass.inputs[index].kind == InputKind::buffer
                                             ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                                             : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    }
    return bindings;
}

} // namespace

CompiledPass::CompiledPass(const Gpu& gpu, const Pass& pass)
    : layout(gpu, bindings_of(gpu, pass)),
      pipeline(make_compute_pipeline(gpu, layout.handle, pass.spirv)),
      descriptors(gpu, layout, frames_in_flight) {}

CompiledProgram::CompiledProgram(const Gpu& gpu, List<Pass> source) : plan(source) {
    for (const Pass& pass : source)
        passes.emplace_back(gpu, pass);
}

} // namespace afterglow::render::vk
