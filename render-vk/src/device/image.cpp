#include "device/image.hpp"

#include "afterglow/render/frame_plan.hpp"

namespace afterglow::render::vk {
namespace {

VkImageAspectFlags aspect_of(VkFormat format) {
    const bool depth = format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_X8_D24_UNORM_PACK32;
    return depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkOffset3D far_corner(Size size, std::uint32_t level) {
    const auto [width, height] = level_size(size, level);
    return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), 1};
}

} // namespace

Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, VkFormat format, std::uint32_t levels,
                             VkImageUsageFlags usage) {
    constexpr VkComponentMapping white{VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_ONE,
                                       VK_COMPONENT_SWIZZLE_ONE, VK_COMPONENT_SWIZZLE_R};
    const VkImageViewUsageCreateInfo narrowed{
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
    return gpu.make(gpu.vkCreateImageView, gpu.vkDestroyImageView,
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                     .pNext = usage != 0 ? &narrowed : nullptr,
                     .image = image,
                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                     .format = format,
                     .components = format == VK_FORMAT_R8_UNORM ? white : VkComponentMapping{},
                     .subresourceRange = {aspect_of(format), 0, levels, 0, 1}});
}

Image::Image(const Commands& commands, ImageShape image_shape)
    : shape(image_shape),
      filterable(aspect_of(shape.format) == VK_IMAGE_ASPECT_COLOR_BIT &&
                 commands.gpu.format_has(shape.format,
                                         VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)) {
    const Gpu& gpu = commands.gpu;
    const bool recast = shape.written_format != VK_FORMAT_UNDEFINED;
    constexpr VkImageCreateFlags recasting =
        VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
    handle_ =
        gpu.make(gpu.vkCreateImage, gpu.vkDestroyImage,
                 {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                  .flags = recast ? recasting : 0,
                  .imageType = VK_IMAGE_TYPE_2D,
                  .format = shape.format,
                  .extent = {shape.size.width, shape.size.height, 1},
                  .mipLevels = whole().levelCount,
                  .arrayLayers = 1,
                  .samples = VK_SAMPLE_COUNT_1_BIT,
                  .tiling = VK_IMAGE_TILING_OPTIMAL,
                  .usage = shape.usage | VK_IMAGE_USAGE_SAMPLED_BIT |
                           VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements requirements;
    gpu.vkGetImageMemoryRequirements(gpu.device, handle_, &requirements);
    memory_ = gpu.allocate(requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(gpu.vkBindImageMemory(gpu.device, handle_, memory_, 0), "hold an image");
    sampled_ =
        make_view(gpu, handle_, shape.format, whole().levelCount, VK_IMAGE_USAGE_SAMPLED_BIT);
    if (shape.usage != 0)
        written_ = make_view(gpu, handle_, recast ? shape.written_format : shape.format);
    const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = handle_,
                                          .subresourceRange = whole()};
    gpu.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                             &to_general);
    clear(commands);
}

VkImageSubresourceRange Image::whole() const {
    return {aspect_of(shape.format), 0, shape.mipmapped ? level_count(shape.size) : 1, 0, 1};
}

VkBufferImageCopy Image::level_copy(std::uint32_t level) const {
    const Size size = level_size(shape.size, level);
    return {.bufferOffset = level_offset(shape.size, level),
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .imageExtent = {size.width, size.height, 1}};
}

void Image::clear(const Commands& commands, float alpha) const {
    const VkImageSubresourceRange range = whole();
    if (range.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT) {
        const VkClearDepthStencilValue far{};
        commands.gpu.vkCmdClearDepthStencilImage(commands, handle_, VK_IMAGE_LAYOUT_GENERAL, &far,
                                                 1, &range);
    } else {
        const VkClearColorValue black{.float32 = {0, 0, 0, alpha}};
        commands.gpu.vkCmdClearColorImage(commands, handle_, VK_IMAGE_LAYOUT_GENERAL, &black, 1,
                                          &range);
    }
    commands.barrier();
}

void Image::blit(const Commands& commands, std::uint32_t level, const Image& source,
                 std::uint32_t source_level) const {
    const VkImageBlit region{.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, source_level, 0, 1},
                             .srcOffsets = {{}, far_corner(source.shape.size, source_level)},
                             .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                             .dstOffsets = {{}, far_corner(shape.size, level)}};
    commands.gpu.vkCmdBlitImage(commands, source.handle_, VK_IMAGE_LAYOUT_GENERAL, handle_,
                                VK_IMAGE_LAYOUT_GENERAL, 1, &region,
                                source.filterable ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
    commands.barrier();
}

void Image::resample(const Commands& commands, const Image& source) const {
    blit(commands, 0, source, 0);
    update_mipmaps(commands);
}

void Image::update_mipmaps(const Commands& commands, std::uint32_t first_level) const {
    for (std::uint32_t level = first_level; level < whole().levelCount; ++level)
        blit(commands, level, *this, level - 1);
}

void Image::upload(const Commands& commands, const Buffer& source, std::uint32_t levels) const {
    for (std::uint32_t level = 0; level < levels; ++level) {
        const VkBufferImageCopy region = level_copy(level);
        commands.gpu.vkCmdCopyBufferToImage(commands, source.handle, handle_,
                                            VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    commands.barrier();
    update_mipmaps(commands, levels);
}

void Image::download(const Commands& commands, const Buffer& destination) const {
    const VkBufferImageCopy region = level_copy(0);
    commands.gpu.vkCmdCopyImageToBuffer(commands, handle_, VK_IMAGE_LAYOUT_GENERAL,
                                        destination.handle, 1, &region);
    commands.barrier();
}

bool ensure_shape(Commands& commands, std::unique_ptr<Image>& image, ImageShape shape) {
    if (image && image->shape == shape)
        return false;
    commands.retire(image);
    image = std::make_unique<Image>(commands, shape);
    return true;
}

} // namespace afterglow::render::vk
