// What one frame needs for as long as the device works on it. The renderer takes turns between
// two, so that filling one never waits for the frame before.
#pragma once

#include "buffer_texture.hpp"

#include <array>
#include <memory>

namespace afterglow::render::gl {

struct FrameSlot {
    struct DeleteFence {
        void operator()(GLsync sync) const { glDeleteSync(sync); }
    };

    Stream uniforms;
    std::array<BufferTexture, max_buffers> buffers;
    Stream triangles;
    Stream overlay_vertices;
    Stream overlay_indices;
    Object<Kind::query> timer;
    bool timed = false;
    std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence> fence;
};

} // namespace afterglow::render::gl
