#include "device/buffer.hpp"

#include "afterglow/render/frame_plan.hpp"

#include <cstring>

namespace afterglow::render::vk {

Buffer::Buffer(const Gpu& gpu, std::size_t size, VkBufferUsageFlags usage)
    : handle(
          gpu.make(gpu.vkCreateBuffer, gpu.vkDestroyBuffer,
                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage})),
      capacity(size) {
    VkMemoryRequirements requirements;
    gpu.vkGetBufferMemoryRequirements(gpu.device, handle, &requirements);
    const bool copied =
        (usage & (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)) != 0;
    memory = gpu.allocate(
        requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        copied ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(gpu.vkBindBufferMemory(gpu.device, handle, memory, 0), "hold a buffer");
    check(gpu.vkMapMemory(gpu.device, memory, 0, VK_WHOLE_SIZE, 0, &bytes), "map a buffer");
}

const Buffer& Stream::fill(const Gpu& gpu, VkBufferUsageFlags usage, const void* data,
                           std::size_t bytes, std::size_t least_capacity) {
    if (!buffer_ || bytes > buffer_->capacity) {
        view_ = {};
        buffer_.emplace(gpu, std::max(least_capacity, roomy_capacity(bytes)), usage);
        std::memset(buffer_->bytes, 0, buffer_->capacity);
    }
    if (bytes > 0)
        std::memcpy(buffer_->bytes, data, bytes);
    return *buffer_;
}

void Stream::fill(const Gpu& gpu, const TexelBuffer& texels) {
    const Buffer& buffer =
        fill(gpu, VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT, texels.bytes.data, texels.bytes.size);
    if (view_ == VK_NULL_HANDLE || view_format_ != texels.format) {
        constexpr VkFormat formats[] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT,
                                        VK_FORMAT_R32G32_UINT};
        const std::size_t most =
            std::size_t{gpu.adapter.description.max_buffer_texels} * texel_bytes(texels.format);
        view_ = gpu.make(gpu.vkCreateBufferView, gpu.vkDestroyBufferView,
                         {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                          .buffer = buffer.handle,
                          .format = formats[static_cast<std::size_t>(texels.format)],
                          .range = std::min(buffer.capacity, most)});
        view_format_ = texels.format;
    }
}

} // namespace afterglow::render::vk
