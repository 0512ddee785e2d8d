#include "program.hpp"

#include "flight.hpp"

#include <spirv/unified1/spirv.hpp>

#include <stdexcept>

namespace afterglow::render::vk {
namespace {

std::vector<VkDescriptorSetLayoutBinding> bindings_of(const Gpu& gpu, const Pass& pass) {
    const VkPhysicalDeviceLimits& limits = gpu.adapter.properties.limits;
    if (pass.inputs.size > limits.maxPerStageDescriptorSamplers ||
        pass.inputs.size + max_buffers > limits.maxPerStageDescriptorSampledImages) {
        throw std::runtime_error("the shader reads more images than this device allows");
    }
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    const auto add = [&](std::uint32_t first, std::size_t count, VkDescriptorType type) {
        for (std::uint32_t index = 0; index < count; ++index) {
            bindings.push_back({first + index, type, 1, VK_SHADER_STAGE_COMPUTE_BIT});
        }
    };
    add(uniform_binding, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    add(first_buffer_binding, max_buffers, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
    add(target_binding, pass.target != no_target ? 1 : 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    add(shown_binding, pass.shows ? 1 : 0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    add(first_input_binding, pass.inputs.size, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
    return bindings;
}

/// GLSL has no name for a blue-first format, so the shown image must be declared with none.
std::vector<std::uint32_t> code_for(const Gpu& gpu, const Pass& pass) {
    constexpr std::size_t header_words = 5;
    constexpr std::uint32_t image_type = 9U << 16 | spv::OpTypeImage;
    std::vector<std::uint32_t> code(pass.spirv.begin(), pass.spirv.end());
    if (gpu.shown_format != screen_format) {
        return code;
    }
    for (auto at = header_words; at + 8 < code.size(); at += code[at] >> 16) {
        if (code[at] == image_type && code[at + 8] == spv::ImageFormatRgba8) {
            code[at + 8] = spv::ImageFormatUnknown;
        }
    }
    code.insert(code.begin() + header_words,
                {2U << 16 | spv::OpCapability, spv::CapabilityStorageImageWriteWithoutFormat});
    return code;
}

} // namespace

CompiledPass::CompiledPass(const Gpu& gpu, const Pass& pass)
    : bindings(bindings_of(gpu, pass)), layout(gpu, bindings),
      pipeline(make_compute_pipeline(gpu, layout.handle, code_for(gpu, pass))),
      descriptors(gpu, layout, bindings, flight_count) {}

CompiledProgram::CompiledProgram(const Gpu& gpu, List<Pass> source)
    : plan(source, gpu.adapter.description.software) {
    for (const Pass& pass : source) {
        passes.emplace_back(gpu, pass);
    }
}

} // namespace afterglow::render::vk
