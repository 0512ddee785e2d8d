// The textures that a shader samples: the minimap, the keyboard and its images.
#pragma once

#include "afterglow/render/frame_builder.hpp"
#include "wiring/wiring.hpp"

#include <map>

namespace afterglow::render {

class ShaderTextures {
public:
    /// The images of `wiring` must last until the next call.
    void use(const Shader& shader, const Wiring& wiring);
    /// Makes `textures` these, in the places that compiled_shader.hpp gives them.
    void list(const FrameInput& input, std::vector<Texture>& textures);

private:
    void show(const Keyboard& keyboard);

    Image black_ = {{1, 1}, {0, 0, 0, 255}, new_texture_revision()};
    bool reads_keyboard_ = false;
    Keyboard shown_keyboard_;
    Image keys_;
    std::vector<Texture> images_;
    std::map<std::uint64_t, Image> copies_; ///< Premultiplied, by the revision of their image.
};

} // namespace afterglow::render
