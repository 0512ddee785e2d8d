// Vulkan's long descriptions of pipelines and render passes, cut down to what differs among ours.
#pragma once

#include "device/commands.hpp"

#include <optional>
#include <string_view>

namespace afterglow::render::vk {

struct PipelineLayout {
    /// `of_set` make the one descriptor set. Push constants are for the vertex stage.
    PipelineLayout(const Gpu& gpu, List<VkDescriptorSetLayoutBinding> of_set,
                   std::uint32_t push_bytes = 0);

    std::vector<VkDescriptorSetLayoutBinding> bindings;
    Owned<VkDescriptorSetLayout> set;
    Owned<VkPipelineLayout> handle;
};

/// Descriptor sets of one layout, in a pool of their own.
struct DescriptorSets {
    DescriptorSets() = default;
    DescriptorSets(const Gpu& gpu, const PipelineLayout& layout, std::uint32_t count);

    Owned<VkDescriptorPool> pool;
    std::vector<VkDescriptorSet> sets;
};

Owned<VkPipeline> make_compute_pipeline(const Gpu& gpu, VkPipelineLayout layout,
                                        List<std::uint32_t> spirv);

struct DrawingDescription {
    std::string_view vertex_shader;
    std::string_view fragment_shader;
    std::uint32_t stride = 0;
    List<VkVertexInputAttributeDescription> attributes;
    /// What the new colour is multiplied by as it is blended over the old, if it is.
    std::optional<VkBlendFactor> blend;
    bool tests_depth = false;
};

/// The viewport, the scissor and a blend constant that it uses are dynamic.
Owned<VkPipeline> make_drawing_pipeline(const Gpu& gpu, VkPipelineLayout layout, VkRenderPass pass,
                                        const DrawingDescription& description);

/// It leaves its colour image in `color_layout`. With a depth image it first clears both to zeros,
/// and without one it starts from anything.
Owned<VkRenderPass> make_render_pass(const Gpu& gpu, VkFormat color, VkImageLayout color_layout,
                                     VkFormat depth = VK_FORMAT_UNDEFINED);

struct Framebuffer {
    Framebuffer(const Gpu& gpu, VkRenderPass render_pass, List<VkImageView> views, Size image_size);

    /// The viewport and scissor are the whole.
    void begin(const Commands& commands) const;

    VkRenderPass pass;
    Size size;
    Owned<VkFramebuffer> handle;
};

void set_viewport(const Commands& commands, Rectangle viewport);
void set_scissor(const Commands& commands, Rectangle scissor);

} // namespace afterglow::render::vk
