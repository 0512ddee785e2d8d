// The image that stands in for the window: when headless, and for reading the picture back.
#pragma once

#include "compositor.hpp"

namespace afterglow::render::vk {

class Offscreen {
public:
    explicit Offscreen(const Gpu& gpu);

    void compose(const Image* shown, const Frame& frame, const Textures& textures, Flight& flight);
    /// Records a copy of what was composed. The bytes are there once the flight has landed.
    const Buffer& download(Flight& flight);

private:
    Compositor compositor_;
    std::unique_ptr<Image> image_;
    std::unique_ptr<Framebuffer> framebuffer_;
    std::optional<Buffer> pixels_;
};

} // namespace afterglow::render::vk
