// Buffers that the processor writes or reads directly.
#pragma once

#include "device/gpu.hpp"

#include <optional>

namespace afterglow::render::vk {

struct Buffer {
    Buffer(const Gpu& gpu, std::size_t size, VkBufferUsageFlags usage);

    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> handle;
    std::size_t capacity;
    void* bytes = nullptr;
};

/// A buffer that is refilled for a frame, once the device is done with its last contents.
class Stream {
public:
    const Buffer& fill(const Gpu& gpu, VkBufferUsageFlags usage, const void* data,
                       std::size_t bytes, std::size_t least_capacity = 0);
    /// The same, for a samplerBuffer.
    void fill(const Gpu& gpu, const TexelBuffer& texels);
    VkBuffer handle() const { return buffer_ ? VkBuffer{buffer_->handle} : VK_NULL_HANDLE; }
    VkBufferView view() const { return view_; }

private:
    std::optional<Buffer> buffer_;
    Owned<VkBufferView> view_;
    TexelFormat view_format_ = TexelFormat::r32f;
};

} // namespace afterglow::render::vk
