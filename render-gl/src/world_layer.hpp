// The 3D layer: flat triangles, drawn into a colour image and a depth image.
#pragma once

#include "frame_slot.hpp"

#include <optional>

namespace afterglow::render::gl {

class WorldLayer {
public:
    WorldLayer(Size size, const Driver& driver);

    void draw(List<WorldVertex> triangles, FrameSlot& slot);
    const Image& color() const { return color_; }
    const Image& depth() const { return depth_; }

private:
    const Driver& driver_;
    Image depth_;
    RenderTarget color_;
    Object<Kind::vertex_array> layout_;
    std::optional<Object<Kind::program>> shader_;
    bool blank_ = true;
};

} // namespace afterglow::render::gl
