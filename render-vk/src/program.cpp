#include "program.hpp"

#include "flight.hpp"

#include <stdexcept>

namespace afterglow::render::vk {
namespace {

std::vector<VkDescriptorSetLayoutBinding> bindings_of(const Gpu& gpu, const Pass& pass) {
    const VkPhysicalDeviceLimits& limits = gpu.adapter.properties.limits;
    if (pass.inputs.size > limits.maxPerStageDescriptorSamplers ||
        pass.inputs.size + max_buffers > limits.maxPerStageDescriptorSampledImages)
        throw std::runtime_error("the shader reads more images than this device allows");
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    const auto add = [&](std::uint32_t first, std::size_t count, VkDescriptorType type) {
        for (std::uint32_t index = 0; index < count; ++index)
            bindings.push_back({first + index, type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
    };
    add(uniform_binding, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    add(first_buffer_binding, max_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
    add(target_binding, pass.target != no_target ? 1 : 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    add(shown_binding, pass.shows ? 1 : 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    add(first_input_binding, pass.inputs.size, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    return bindings;
}

} // namespace

CompiledPass::CompiledPass(const Gpu& gpu, const Pass& pass)
    : bindings(bindings_of(gpu, pass)), layout(gpu, bindings),
      pipeline(make_compute_pipeline(gpu, layout.handle, pass.spirv)),
      descriptors(gpu, layout, bindings, flight_count) {}

CompiledProgram::CompiledProgram(const Gpu& gpu, List<Pass> source)
    : plan(source, gpu.adapter.description.software) {
    for (const Pass& pass : source)
        passes.emplace_back(gpu, pass);
}

} // namespace afterglow::render::vk
