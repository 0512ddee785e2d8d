#include "world_layer.hpp"

#include "shaders.hpp"

namespace afterglow::render::vk {
namespace {

constexpr VkFormat world_color_format = VK_FORMAT_R8G8B8A8_UNORM;

constexpr VkVertexInputAttributeDescription world_attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(WorldVertex, x)},
    {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(WorldVertex, color)}};

} // namespace

WorldLayer::WorldLayer(const Gpu& gpu)
    // Every device has one of these two.
    : depth_format_(
          gpu.format_has(VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
              ? VK_FORMAT_D32_SFLOAT
              : VK_FORMAT_X8_D24_UNORM_PACK32),
      pass_(make_render_pass(gpu, world_color_format, VK_IMAGE_LAYOUT_GENERAL, depth_format_)),
      layout_(gpu, {}) {}

void WorldLayer::draw(List<WorldVertex> triangles, Size size, FrameSlot& slot) {
    Commands& commands = slot.scene;
    const Gpu& gpu = commands.gpu;
    if (ensure_shape(commands, color_,
                     {size, world_color_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT})) {
        ensure_shape(commands, depth_,
                     {size, depth_format_, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
        const VkImageView views[] = {color_->written_view(), depth_->written_view()};
        commands.retire(framebuffer_);
        framebuffer_ = std::make_unique<Framebuffer>(gpu, pass_, views, size);
    }
    if (std::exchange(blank_, triangles.empty()) && triangles.empty())
        return;
    if (pipeline_ == VK_NULL_HANDLE) {
        pipeline_ = make_drawing_pipeline(gpu, layout_.handle, pass_,
                                          {.vertex_shader = embedded::world_vert(),
                                           .fragment_shader = embedded::world_frag(),
                                           .stride = sizeof(WorldVertex),
                                           .attributes = world_attributes,
                                           .tests_depth = true});
    }
    const Buffer& vertices = slot.triangles.fill(gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
                                                 triangles.data, triangles.bytes());
    const VkDeviceSize start = 0;
    framebuffer_->begin(commands);
    gpu.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    gpu.vkCmdBindVertexBuffers(commands, 0, 1, vertices.handle.address(), &start);
    gpu.vkCmdDraw(commands, triangles.size, 1, 0, 0);
    gpu.vkCmdEndRenderPass(commands);
    commands.barrier();
}

} // namespace afterglow::render::vk
