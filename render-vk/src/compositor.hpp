// Makes the output: the shown image, stretched over the viewport, under the overlay.
#pragma once

#include "frame_slot.hpp"
#include "textures.hpp"

namespace afterglow::render::vk {

class Compositor {
public:
    /// For outputs of that format, which are to be left in that layout.
    Compositor(const Gpu& gpu, VkFormat format, VkImageLayout layout);

    VkRenderPass render_pass() const { return pass_; }
    /// `shown` may be null.
    void compose(const Framebuffer& output, const Image* shown, const Frame& frame,
                 const Textures& textures, FrameSlot& slot);

private:
    void describe_images(const Image* shown, const Frame& frame, const Textures& textures,
                         FrameSlot& slot) const;
    void bind_image(const FrameSlot& slot, std::size_t place) const;
    VkPipeline overlay_pipeline(bool stamps);
    void draw_overlay(const Frame& frame, Size size, FrameSlot& slot);

    const Gpu& gpu_;
    Owned<VkRenderPass> pass_;
    PipelineLayout layout_;
    Owned<VkPipeline> shown_pipeline_;
    Owned<VkPipeline> tinting_pipeline_;
    Owned<VkPipeline> stamping_pipeline_;
};

} // namespace afterglow::render::vk
