#include "compositor.hpp"

#include "shaders.hpp"

#include "afterglow/render/frame_plan.hpp"
#include "afterglow/render/llvmpipe.hpp"

namespace afterglow::render::vk {
namespace {

constexpr VkDescriptorSetLayoutBinding one_image[] = {
    {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT}};

constexpr VkVertexInputAttributeDescription overlay_attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(OverlayVertex, x)},
    {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(OverlayVertex, color)}};

/// Which of FrameSlot::output_images has a texture or its stamp. The first has the shown image.
std::size_t place_of(std::size_t texture, bool stamp) {
    return 1 + 2 * texture + (stamp ? 1 : 0);
}

} // namespace

Compositor::Compositor(const Gpu& gpu, VkFormat format, VkImageLayout layout)
    : gpu_(gpu), pass_(make_render_pass(gpu, format, layout)),
      layout_(gpu, one_image, 2 * sizeof(float)),
      shown_pipeline_(make_drawing_pipeline(
          gpu, layout_.handle, pass_,
          {.vertex_shader = embedded::shown_vert(), .fragment_shader = embedded::shown_frag()})) {}

void Compositor::describe_images(const Image* shown, const Frame& frame, const Textures& textures,
                                 FrameSlot& slot) const {
    const std::size_t count = place_of(frame.textures.size, false);
    if (slot.output_images.sets.size() < count)
        slot.output_images = DescriptorSets(gpu_, layout_, count);
    const auto describe = [&](std::size_t place, const Image& image, Filter filter) {
        const VkDescriptorImageInfo sampled = textures.sampled(image, filter, Wrap::clamp);
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = slot.output_images.sets[place],
                                         .descriptorCount = 1,
                                         .descriptorType = one_image[0].descriptorType,
                                         .pImageInfo = &sampled};
        gpu_.vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    };
    if (shown != nullptr) {
        describe(0, *shown,
                 shown->shape.size == frame.viewport.size ? Filter::nearest : Filter::linear);
    }
    for (std::size_t index = 0; index < frame.textures.size; ++index) {
        describe(place_of(index, false), textures[index], Filter::linear);
        if (const Image* stamp = textures.stamp(index))
            describe(place_of(index, true), *stamp, Filter::nearest);
    }
}

void Compositor::bind_image(const FrameSlot& slot, std::size_t place) const {
    gpu_.vkCmdBindDescriptorSets(slot.output, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.handle, 0, 1,
                                 &slot.output_images.sets[place], 0, nullptr);
}

void Compositor::compose(const Framebuffer& output, const Image* shown, const Frame& frame,
                         const Textures& textures, FrameSlot& slot) {
    const Commands& commands = slot.output;
    describe_images(shown, frame, textures, slot);
    output.begin(commands);
    if (shown == nullptr || frame.viewport != Rectangle{0, 0, output.size}) {
        const VkClearAttachment black{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{0, 0, 0, 1}}}};
        const VkClearRect whole{{{}, {output.size.width, output.size.height}}, 0, 1};
        gpu_.vkCmdClearAttachments(commands, 1, &black, 1, &whole);
    }
    if (shown != nullptr && !frame.viewport.size.empty()) {
        set_viewport(commands, frame.viewport);
        gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, shown_pipeline_);
        bind_image(slot, 0);
        gpu_.vkCmdDraw(commands, 6, 1, 0, 0);
    }
    if (!frame.overlay.batches.empty())
        draw_overlay(frame, output.size, slot);
    gpu_.vkCmdEndRenderPass(commands);
}

VkPipeline Compositor::overlay_pipeline(bool stamps) {
    Owned<VkPipeline>& pipeline = stamps ? stamping_pipeline_ : tinting_pipeline_;
    if (pipeline == VK_NULL_HANDLE) {
        pipeline = make_drawing_pipeline(
            gpu_, layout_.handle, pass_,
            {.vertex_shader = embedded::overlay_vert(),
             .fragment_shader = stamps ? embedded::shown_frag() : embedded::overlay_frag(),
             .stride = sizeof(OverlayVertex),
             .attributes = overlay_attributes,
             .blend = stamps ? VK_BLEND_FACTOR_CONSTANT_COLOR : VK_BLEND_FACTOR_SRC_ALPHA});
    }
    return pipeline;
}

void Compositor::draw_overlay(const Frame& frame, Size size, FrameSlot& slot) {
    const Commands& commands = slot.output;
    const Overlay& overlay = frame.overlay;
    const Buffer& vertices = slot.overlay_vertices.fill(
        gpu_, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, overlay.vertices.data, overlay.vertices.bytes());
    const Buffer& indices = slot.overlay_indices.fill(
        gpu_, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, overlay.indices.data, overlay.indices.bytes());
    const VkDeviceSize start = 0;
    const float output_size[] = {static_cast<float>(size.width), static_cast<float>(size.height)};
    set_viewport(commands, {0, 0, size});
    gpu_.vkCmdBindVertexBuffers(commands, 0, 1, vertices.handle.address(), &start);
    gpu_.vkCmdBindIndexBuffer(commands, indices.handle, 0, VK_INDEX_TYPE_UINT32);
    gpu_.vkCmdPushConstants(commands, layout_.handle, VK_SHADER_STAGE_VERTEX_BIT, 0,
                            sizeof output_size, output_size);
    std::optional<bool> stamped_last;
    for (const OverlayBatch& batch : overlay.batches) {
        set_scissor(commands, clip(batch.scissor, size));
        std::optional<std::uint32_t> last_ink;
        const auto draw = [&](std::uint32_t first, std::uint32_t count, std::uint32_t ink) {
            const bool stamped = ink != 0;
            if (std::exchange(stamped_last, stamped) != stamped)
                gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       overlay_pipeline(stamped));
            if (std::exchange(last_ink, ink) != ink) {
                if (stamped)
                    gpu_.vkCmdSetBlendConstants(commands, llvmpipe::blend_constant(ink).data());
                bind_image(slot, place_of(batch.texture, stamped));
            }
            gpu_.vkCmdDrawIndexed(commands, count, 1, first, 0, 0);
        };
        if (gpu_.adapter.description.llvmpipe)
            llvmpipe::for_each_run(batch, frame, draw);
        else
            draw(batch.first_index, batch.index_count, 0);
    }
}

} // namespace afterglow::render::vk
