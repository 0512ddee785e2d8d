// The 3D layer: flat triangles, drawn into a colour image and a depth image.
#pragma once

#include "device/image.hpp"
#include "frame_slot.hpp"

namespace afterglow::render::vk {

class WorldLayer {
public:
    explicit WorldLayer(const Gpu& gpu);

    void draw(List<WorldVertex> triangles, Size size, FrameSlot& slot);
    /// These exist once something, even an empty list, has been drawn.
    const Image& color() const { return *color_; }
    const Image& depth() const { return *depth_; }

private:
    VkFormat depth_format_;
    Owned<VkRenderPass> pass_;
    PipelineLayout layout_;
    Owned<VkPipeline> pipeline_;
    std::unique_ptr<Image> color_;
    std::unique_ptr<Image> depth_;
    std::unique_ptr<Framebuffer> framebuffer_;
    bool blank_ = true;
};

} // namespace afterglow::render::vk
