// One of Frame::buffers, as the texture that a pass reads.
#pragma once

#include "objects.hpp"

namespace afterglow::render::gl {

class BufferTexture {
public:
    void fill(const TexelBuffer& buffer, const Device& device);
    /// To the active texture unit.
    void bind() const;

private:
    void fill_rows(const TexelBuffer& buffer, Format format, std::uint32_t most_rows);

    std::optional<Image> rows_;
    // With the llvmpipe extension, these two stand in its place.
    Stream stream_;
    Object<Kind::texture> view_;
};

} // namespace afterglow::render::gl
