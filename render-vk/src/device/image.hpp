// An image of our own. It stays in the general layout, which storage images need in any case.
// Each function that records commands expects a barrier before it and ends with one.
#pragma once

#include "device/buffer.hpp"
#include "device/commands.hpp"

namespace afterglow::render::vk {

struct ImageShape {
    Size size;
    VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
    /// What it is for, besides being sampled and copied.
    VkImageUsageFlags usage = 0;
    bool mipmapped = false;
    /// What it is written as, if that is another format of the same size.
    VkFormat written_format = VK_FORMAT_UNDEFINED;

    bool operator==(const ImageShape&) const = default;
};

/// An image of VK_FORMAT_R8_UNORM is seen as white with that alpha. With a `usage`, the view has
/// only that part of the image's.
Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, VkFormat format,
                             std::uint32_t levels = 1, VkImageUsageFlags usage = 0);

class Image {
public:
    /// Starts as zeros.
    Image(const Commands& commands, ImageShape image_shape);

    void clear(const Commands& commands, float alpha = 0) const;
    void resample(const Commands& commands, const Image& source) const;
    /// `source` holds that many levels, one after another. Any others are made from the last.
    void upload(const Commands& commands, const Buffer& source, std::uint32_t levels) const;
    void download(const Commands& commands, const Buffer& destination) const;
    void update_mipmaps(const Commands& commands, std::uint32_t first_level = 1) const;

    VkImageView sampled_view() const { return sampled_; }
    VkImageView written_view() const { return written_; }

    const ImageShape shape;
    const bool filterable;

private:
    VkImageSubresourceRange whole() const;
    VkBufferImageCopy level_copy(std::uint32_t level) const;
    void blit(const Commands& commands, std::uint32_t level, const Image& source,
              std::uint32_t source_level) const;

    Owned<VkDeviceMemory> memory_;
    Owned<VkImage> handle_;
    Owned<VkImageView> written_;
    Owned<VkImageView> sampled_;
};

/// Replaces `image` with a blank one unless it has that shape. Returns whether it did.
bool ensure_shape(Commands& commands, std::unique_ptr<Image>& image, ImageShape shape);

} // namespace afterglow::render::vk
