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

Scene::Resources Scene::upload_data(const Frame& frame, FrameSlot& slot) {
    const Gpu& gpu = slot.scene.gpu;
    const Buffer& uniforms =
        slot.uniforms.fill(gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, frame.uniforms.data,
                           frame.uniforms.size, max_uniform_bytes);
    Resources resources{.uniforms = {uniforms.handle, 0, max_uniform_bytes}};
    for (std::size_t index = 0; index < frame.buffers.size; ++index)
        resources.frame_buffers[index] = slot.buffers[index].fill(gpu, frame.buffers[index]);
    return resources;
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

void Scene::choose_images(const PassPlan& pass, const Textures& textures, Resources& resources) {
    for (std::size_t index = 0; index < pass.inputs.size(); ++index) {
        const Input& input = pass.inputs[index];
        if (input.kind == InputKind::buffer)
            resources.buffers[first_input_binding + index] = resources.frame_buffers[input.index];
        else
            resources.images[first_input_binding + index] =
                textures.sampled(image_for(input, textures), input.filter, input.wrap);
    }
    const auto written = [](const Image& image) {
        return VkDescriptorImageInfo{VK_NULL_HANDLE, image.written_view(), VK_IMAGE_LAYOUT_GENERAL};
    };
    resources.images[shown_binding] = written(*shown_);
    if (pass.target != no_target) {
        Target& target = targets_[pass.target];
        resources.images[llvmpipe::previous_binding] = written(*target.latest);
        if (pass.reads_itself)
            std::swap(target.latest, target.spare);
        resources.images[target_binding] = written(*target.latest);
    }
}

void Scene::bind(const CompiledPass& pass, const Resources& resources, const FrameSlot& slot) {
    const Gpu& gpu = slot.scene.gpu;
    VkDescriptorSet set = pass.descriptors.sets[slot.index];
    std::array<VkWriteDescriptorSet, first_input_binding + max_inputs> writes;
    std::uint32_t count = 0;
    for (const VkDescriptorSetLayoutBinding& binding : pass.bindings) {
        // Vulkan looks only at the pointer that suits the type.
        writes[count++] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                           .dstSet = set,
                           .dstBinding = binding.binding,
                           .descriptorCount = 1,
                           .descriptorType = binding.descriptorType,
                           .pImageInfo = &resources.images[binding.binding],
                           .pBufferInfo = &resources.uniforms,
                           .pTexelBufferView = &resources.buffers[binding.binding]};
    }
    gpu.vkUpdateDescriptorSets(gpu.device, count, writes.data(), 0, nullptr);
    gpu.vkCmdBindPipeline(slot.scene, VK_PIPELINE_BIND_POINT_COMPUTE, pass.pipeline);
    gpu.vkCmdBindDescriptorSets(slot.scene, VK_PIPELINE_BIND_POINT_COMPUTE, pass.layout.handle, 0,
                                1, &set, 0, nullptr);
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
    Resources resources = upload_data(frame, slot);
    for (std::size_t index = 0; index < program.passes.size(); ++index) {
        const PassPlan& pass = program.plan.passes[index];
        choose_images(pass, textures, resources);
        bind(program.passes[index], resources, slot);
        commands.gpu.vkCmdDispatch(commands, (frame.scene.width - 1) / pass.group.width + 1,
                                   (frame.scene.height - 1) / pass.group.height + 1, 1);
        commands.barrier();
        if (pass.target != no_target)
            targets_[pass.target].latest->update_mipmaps(commands);
    }
}

} // namespace afterglow::render::vk
