// The frame's textures on the device, and the samplers that read them.
#pragma once

#include "objects.hpp"

#include <array>

namespace afterglow::render::gl {

class Textures {
public:
    Textures();

    /// Uploads those that have changed.
    void update(List<Texture> textures);
    const Image& operator[](std::size_t index) const { return uploaded_[index].image; }
    /// The stamp of the frame's texture at `index`, which it uploads if that has changed. See
    /// llvmpipe.hpp.
    GLuint stamp(std::size_t index, const Texture& texture);
    GLuint sampler(Filter filter, Wrap wrap) const {
        return samplers_[sampler_index(filter, wrap)];
    }

private:
    struct Uploaded {
        Image image;
        std::uint64_t revision = 0;
        std::optional<Image> stamp;
        std::uint64_t stamp_revision = 0;
    };

    std::vector<Uploaded> uploaded_;
    std::array<Object<Kind::sampler>, 6> samplers_;
};

} // namespace afterglow::render::gl
