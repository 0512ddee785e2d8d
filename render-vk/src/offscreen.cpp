#include "offscreen.hpp"

#include <cstring>

namespace afterglow::render::vk {

Offscreen::Offscreen(const Gpu& gpu) : compositor_(gpu, screen_format, VK_IMAGE_LAYOUT_GENERAL) {}

void Offscreen::compose(const Image* shown, const Frame& frame, const Textures& textures,
                        FrameSlot& slot) {
    Commands& commands = slot.output;
    if (ensure_shape(commands, image_,
                     {frame.output, screen_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT})) {
        const VkImageView views[] = {image_->written_view()};
        commands.retire(framebuffer_);
        framebuffer_ = std::make_unique<Framebuffer>(commands.gpu, compositor_.render_pass(), views,
                                                     frame.output);
    }
    compositor_.compose(*framebuffer_, shown, frame, textures, slot);
}

void Offscreen::download(FrameSlot& slot) {
    const std::size_t bytes = image_->shape.size.area() * 4;
    if (!pixels_ || pixels_->capacity != bytes) {
        pixels_ =
            std::make_unique<Buffer>(slot.output.gpu, bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    }
    slot.output.barrier();
    image_->download(slot.output, *pixels_);
}

void Offscreen::copy_to(std::uint8_t* picture) const {
    std::memcpy(picture, pixels_->bytes, pixels_->capacity);
    for (std::size_t pixel = 0; pixel < pixels_->capacity; pixel += 4)
        std::swap(picture[pixel], picture[pixel + 2]);
}

} // namespace afterglow::render::vk
