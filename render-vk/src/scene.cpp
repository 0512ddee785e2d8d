#include "scene.hpp"

#include "afterglow/render/llvmpipe.hpp"

namespace afterglow::render::vk {
namespace {

ImageShape shown_shape(const Gpu& gpu, Size size) {
    ImageShape shape{.size = size, .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    if (gpu.adapter.description.llvmpipe) {
        shape.format = screen_format;
        shape.written_format = VK_FORMAT_R32_UINT;
    }
    return shape;
}

} // namespace

void Scene::clear_targets(const Commands& commands) const {
    for (const Target& target : targets_)
        if (target.latest)
            target.latest->clear(commands);
}

void Scene::fit(Commands& commands, Target& target, const PassPlan* writer, Size size) {
    if (writer == nullptr) {
        commands.retire(target.latest);
        commands.retire(target.spare);
        return;
    }
    const bool half = writer->precision == Precision::half;
    const ImageShape shape{size,
                           half ? VK_FORMAT_R16G16B16A16_SFLOAT : VK_FORMAT_R32G32B32A32_SFLOAT,
                           VK_IMAGE_USAGE_STORAGE_BIT, writer->mipmapped,
                           half && commands.gpu.adapter.description.llvmpipe ? VK_FORMAT_R32G32_UINT
                                                                             : VK_FORMAT_UNDEFINED};
    const Image* old = target.latest.get(); // Retiring it keeps it for the rest of this frame.
    if (ensure_shape(commands, target.latest, shape) && old != nullptr)
        target.latest->resample(commands, *old);
    if (writer->reads_itself)
        ensure_shape(commands, target.spare, shape);
    else
        commands.retire(target.spare);
}

const Image& Scene::image_for(const Input& input, const Textures& textures) const {
    switch (input.kind) {
    case InputKind::target:
        return targets_[input.index].latest ? *targets_[input.index].latest : *zeros_;
    case InputKind::texture:
        return textures[input.index];
    case InputKind::world_color:
        return world_.color();
    case InputKind::world_depth:
        return world_.depth();
    default:
        return *black_;
    }
}

void Scene::bind(const PassPlan& pass, const CompiledPass& compiled, const Textures& textures,
                 const FrameSlot& slot) {
    // What each binding refers to. Vulkan looks only at the one of these that suits its type.
    constexpr std::size_t most_bindings = first_input_binding + max_inputs;
    const VkDescriptorBufferInfo uniforms{slot.uniforms.handle(), 0, max_uniform_bytes};
    std::array<VkBufferView, most_bindings> buffers{};
    std::array<VkDescriptorImageInfo, most_bindings> images{};
    for (std::size_t index = 0; index < pass.inputs.size(); ++index) {
        const Input& input = pass.inputs[index];
        if (input.kind == InputKind::buffer)
            buffers[first_input_binding + index] = slot.buffers[input.index].view();
        else
            images[first_input_binding + index] =
                textures.sampled(image_for(input, textures), input.filter, input.wrap);
    }
    const auto written = [](const Image& image) {
        return VkDescriptorImageInfo{VK_NULL_HANDLE, image.written_view(), VK_IMAGE_LAYOUT_GENERAL};
    };
    images[shown_binding] = written(*shown_);
    if (pass.target != no_target) {
        Target& target = targets_[pass.target];
        images[llvmpipe::previous_binding] = written(*target.latest);
        if (pass.reads_itself)
            std::swap(target.latest, target.spare);
        images[target_binding] = written(*target.latest);
    }

    const Gpu& gpu = slot.scene.gpu;
    VkDescriptorSet set = compiled.descriptors.sets[slot.index];
    for (const VkDescriptorSetLayoutBinding& binding : compiled.layout.bindings) {
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .dstBinding = binding.binding,
                                         .descriptorCount = 1,
                                         .descriptorType = binding.descriptorType,
                                         .pImageInfo = &images[binding.binding],
                                         .pBufferInfo = &uniforms,
                                         .pTexelBufferView = &buffers[binding.binding]};
        gpu.vkUpdateDescriptorSets(gpu.device, 1, &write, 0, nullptr);
    }
    gpu.vkCmdBindPipeline(slot.scene, VK_PIPELINE_BIND_POINT_COMPUTE, compiled.pipeline);
    gpu.vkCmdBindDescriptorSets(slot.scene, VK_PIPELINE_BIND_POINT_COMPUTE, compiled.layout.handle,
                                0, 1, &set, 0, nullptr);
}

void Scene::run(const CompiledProgram& program, const Frame& frame, const Textures& textures,
                FrameSlot& slot) {
    Commands& commands = slot.scene;
    ensure_shape(commands, zeros_, {.size = {1, 1}});
    if (ensure_shape(commands, black_, {.size = {1, 1}}))
        black_->clear(commands, 1);
    ensure_shape(commands, shown_, shown_shape(commands.gpu, frame.scene));
    for (std::uint32_t index = 0; index < max_targets; ++index)
        fit(commands, targets_[index], program.plan.writer(index), frame.scene);
    if (program.plan.reads_world)
        world_.draw(frame.triangles, frame.scene, slot);
    slot.uniforms.fill(commands.gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, frame.uniforms.data,
                       frame.uniforms.size, max_uniform_bytes);
    for (std::size_t index = 0; index < frame.buffers.size; ++index)
        slot.buffers[index].fill(commands.gpu, frame.buffers[index]);
    for (std::size_t index = 0; index < program.passes.size(); ++index) {
        const PassPlan& pass = program.plan.passes[index];
        bind(pass, program.passes[index], textures, slot);
        commands.gpu.vkCmdDispatch(commands, (frame.scene.width - 1) / pass.group.width + 1,
                                   (frame.scene.height - 1) / pass.group.height + 1, 1);
        commands.barrier();
        if (pass.target != no_target)
            targets_[pass.target].latest->update_mipmaps(commands);
    }
}

} // namespace afterglow::render::vk
