// Mesa's software drivers generate a shader's machine code at its first use, on the thread that
// draws, and keep it in their disk cache. A rehearsal draws a new program once, tiny, on a second
// opening of the plugin, so that the game's own first frame with it finds the code ready.
#pragma once

#include "afterglow/render/renderer.hpp"

#include <mutex>

namespace afterglow::render {

class Rehearsal {
public:
    /// Notes what the generated code depends on: formats, and which sizes are powers of two.
    void observe(const Frame& frame);
    /// May be called on another thread. A failure only leaves the work to the first real frame.
    void perform(const Plugin& table, const Host& host, const Program& program);

private:
    struct Shape {
        Size scene;
        std::vector<TexelBuffer> buffers;
        std::vector<Texture> textures;
    };

    std::mutex mutex_;
    Shape shape_;
};

} // namespace afterglow::render
