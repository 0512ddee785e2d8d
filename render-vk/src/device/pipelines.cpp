#include "device/pipelines.hpp"

namespace afterglow::render::vk {
namespace {

struct ShaderStage {
    ShaderStage(const Gpu& gpu, VkShaderStageFlagBits stage, const void* code, std::size_t bytes)
        : shader(gpu.make(gpu.vkCreateShaderModule, gpu.vkDestroyShaderModule,
                          {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                           .codeSize = bytes,
                           .pCode = static_cast<const std::uint32_t*>(code)})),
          info{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
               .stage = stage,
               .module = shader,
               .pName = "main"} {}

    Owned<VkShaderModule> shader;
    VkPipelineShaderStageCreateInfo info;
};

template <typename Item>
std::uint32_t count_of(List<Item> list) {
    return static_cast<std::uint32_t>(list.size);
}

} // namespace

PipelineLayout::PipelineLayout(const Gpu& gpu, List<VkDescriptorSetLayoutBinding> of_set,
                               std::uint32_t push_bytes)
    : bindings(of_set.begin(), of_set.end()),
      set(gpu.make(gpu.vkCreateDescriptorSetLayout, gpu.vkDestroyDescriptorSetLayout,
                   {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                    .bindingCount = count_of(of_set),
                    .pBindings = of_set.data})) {
    const VkPushConstantRange pushed{VK_SHADER_STAGE_VERTEX_BIT, 0, push_bytes};
    handle = gpu.make(gpu.vkCreatePipelineLayout, gpu.vkDestroyPipelineLayout,
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                       .setLayoutCount = 1,
                       .pSetLayouts = set.address(),
                       .pushConstantRangeCount = push_bytes > 0 ? 1U : 0U,
                       .pPushConstantRanges = &pushed});
}

DescriptorSets::DescriptorSets(const Gpu& gpu, const PipelineLayout& layout, std::uint32_t count)
    : sets(count) {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorSetLayoutBinding& binding : layout.bindings)
        sizes.push_back({binding.descriptorType, count});
    pool = gpu.make(gpu.vkCreateDescriptorPool, gpu.vkDestroyDescriptorPool,
                    {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                     .maxSets = count,
                     .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                     .pPoolSizes = sizes.data()});
    const std::vector<VkDescriptorSetLayout> layouts(count, layout.set);
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool,
                                           .descriptorSetCount = count,
                                           .pSetLayouts = layouts.data()};
    check(gpu.vkAllocateDescriptorSets(gpu.device, &info, sets.data()), "make descriptor sets");
}

Owned<VkPipeline> make_compute_pipeline(const Gpu& gpu, VkPipelineLayout layout,
                                        List<std::uint32_t> spirv) {
    const ShaderStage stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, spirv.data, spirv.bytes());
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stage.info,
                                           .layout = layout};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(gpu.vkCreateComputePipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    return {gpu.device, pipeline, gpu.vkDestroyPipeline};
}

Owned<VkPipeline> make_drawing_pipeline(const Gpu& gpu, VkPipelineLayout layout, VkRenderPass pass,
                                        const DrawingDescription& description) {
    const ShaderStage vertex(gpu, VK_SHADER_STAGE_VERTEX_BIT, description.vertex_shader.data(),
                             description.vertex_shader.size());
    const ShaderStage fragment(gpu, VK_SHADER_STAGE_FRAGMENT_BIT,
                               description.fragment_shader.data(),
                               description.fragment_shader.size());
    const VkPipelineShaderStageCreateInfo stages[] = {vertex.info, fragment.info};
    const VkVertexInputBindingDescription vertices{0, description.stride};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = description.attributes.empty() ? 0U : 1U,
        .pVertexBindingDescriptions = &vertices,
        .vertexAttributeDescriptionCount = count_of(description.attributes),
        .pVertexAttributeDescriptions = description.attributes.data};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo rasterization{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = description.tests_depth,
        .depthWriteEnable = description.tests_depth,
        .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
    const VkPipelineColorBlendAttachmentState over{
        .blendEnable = description.blend.has_value(),
        .srcColorBlendFactor = description.blend.value_or(VK_BLEND_FACTOR_ONE),
        .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    const VkPipelineColorBlendStateCreateInfo blending{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &over};
    const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                       VK_DYNAMIC_STATE_BLEND_CONSTANTS};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = description.blend == VK_BLEND_FACTOR_CONSTANT_COLOR ? 3U : 2U,
        .pDynamicStates = changing};
    const VkGraphicsPipelineCreateInfo info{.sType =
                                                VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = std::size(stages),
                                            .pStages = stages,
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &viewport,
                                            .pRasterizationState = &rasterization,
                                            .pMultisampleState = &samples,
                                            .pDepthStencilState = &depth,
                                            .pColorBlendState = &blending,
                                            .pDynamicState = &dynamic,
                                            .layout = layout,
                                            .renderPass = pass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(gpu.vkCreateGraphicsPipelines(gpu.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "make a pipeline");
    return {gpu.device, pipeline, gpu.vkDestroyPipeline};
}

Owned<VkRenderPass> make_render_pass(const Gpu& gpu, VkFormat color, VkImageLayout color_layout,
                                     VkFormat depth) {
    const bool has_depth = depth != VK_FORMAT_UNDEFINED;
    const auto attachment = [&](VkFormat format, VkImageLayout layout) {
        // A swapchain's image comes in no layout that is worth keeping.
        return VkAttachmentDescription{
            .format = format,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .loadOp = has_depth ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .initialLayout = layout == VK_IMAGE_LAYOUT_GENERAL ? layout : VK_IMAGE_LAYOUT_UNDEFINED,
            .finalLayout = layout};
    };
    const VkAttachmentDescription attachments[] = {attachment(color, color_layout),
                                                   attachment(depth, VK_IMAGE_LAYOUT_GENERAL)};
    const VkAttachmentReference color_use{0, color_layout == VK_IMAGE_LAYOUT_GENERAL
                                                 ? color_layout
                                                 : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference depth_use{1, VK_IMAGE_LAYOUT_GENERAL};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &color_use,
                                       .pDepthStencilAttachment = has_depth ? &depth_use : nullptr};
    // This holds the change of layout back until the swapchain has let go of the image.
    const VkSubpassDependency after_acquire{
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstAccessMask =
            VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    return gpu.make(gpu.vkCreateRenderPass, gpu.vkDestroyRenderPass,
                    {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                     .attachmentCount = has_depth ? 2U : 1U,
                     .pAttachments = attachments,
                     .subpassCount = 1,
                     .pSubpasses = &subpass,
                     .dependencyCount = 1,
                     .pDependencies = &after_acquire});
}

Framebuffer::Framebuffer(const Gpu& gpu, VkRenderPass render_pass, List<VkImageView> views,
                         Size image_size)
    : pass(render_pass), size(image_size),
      handle(gpu.make(gpu.vkCreateFramebuffer, gpu.vkDestroyFramebuffer,
                      {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                       .renderPass = pass,
                       .attachmentCount = count_of(views),
                       .pAttachments = views.data,
                       .width = size.width,
                       .height = size.height,
                       .layers = 1})) {}

void Framebuffer::begin(const Commands& commands) const {
    const VkClearValue values[] = {{.color = {.float32 = {0, 0, 0, 0}}}, {.depthStencil = {}}};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass,
                                     .framebuffer = handle,
                                     .renderArea = {{}, {size.width, size.height}},
                                     .clearValueCount = std::size(values),
                                     .pClearValues = values};
    commands.gpu.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    set_viewport(commands, {0, 0, size});
    set_scissor(commands, {0, 0, size});
}

void set_viewport(const Commands& commands, Rectangle viewport) {
    const VkViewport area{.x = static_cast<float>(viewport.x),
                          .y = static_cast<float>(viewport.y),
                          .width = static_cast<float>(viewport.size.width),
                          .height = static_cast<float>(viewport.size.height),
                          .maxDepth = 1};
    commands.gpu.vkCmdSetViewport(commands, 0, 1, &area);
}

void set_scissor(const Commands& commands, Rectangle scissor) {
    const VkRect2D area{{scissor.x, scissor.y}, {scissor.size.width, scissor.size.height}};
    commands.gpu.vkCmdSetScissor(commands, 0, 1, &area);
}

} // namespace afterglow::render::vk
