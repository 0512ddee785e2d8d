// The image that stands in for the window: when headless, and for reading the picture back.
#pragma once

#include "compositor.hpp"

namespace afterglow::render::vk {

class Offscreen {
public:
    explicit Offscreen(const Gpu& gpu);

    void compose(const Image* shown, const Frame& frame, const Textures& textures, FrameSlot& slot);
    /// Records a copy of what was composed.
    void download(FrameSlot& slot);
    /// Gives that copy as RGBA, once its frame has finished.
    void copy_to(std::uint8_t* picture) const;

private:
    Compositor compositor_;
    std::unique_ptr<Image> image_;
    std::unique_ptr<Framebuffer> framebuffer_;
    std::unique_ptr<Buffer> pixels_;
};

} // namespace afterglow::render::vk
