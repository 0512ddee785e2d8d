#include "buffer_texture.hpp"

namespace afterglow::render::gl {

void BufferTexture::fill(const TexelBuffer& buffer, const Device& device) {
    constexpr Format formats[] = {{GL_R32F, GL_RED, GL_FLOAT},
                                  {GL_RGBA32F, GL_RGBA, GL_FLOAT},
                                  {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT}};
    const Format format = formats[static_cast<std::size_t>(buffer.format)];
    if (!device.llvmpipe)
        return fill_rows(buffer, format, device.max_image_side);
    stream_.fill(GL_TEXTURE_BUFFER, buffer.bytes.data, buffer.bytes.size);
    glBindTexture(GL_TEXTURE_BUFFER, view_);
    glTexBuffer(GL_TEXTURE_BUFFER, format.internal, stream_.name());
}

void BufferTexture::fill_rows(const TexelBuffer& buffer, Format format, std::uint32_t most_rows) {
    const std::size_t texels = buffer.bytes.size / texel_bytes(buffer.format);
    const auto whole_rows = static_cast<std::uint32_t>(texels / buffer_row_texels);
    const auto rest = static_cast<std::uint32_t>(texels % buffer_row_texels);
    if (!rows_ || rows_->format != format || rows_->size.area() < texels)
        rows_.emplace(Size{buffer_row_texels, std::min(whole_rows * 3 / 2 + 1, most_rows)}, format);
    bind();
    if (whole_rows > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, buffer_row_texels, whole_rows, format.layout,
                        format.type, buffer.bytes.data);
    if (rest > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, whole_rows, rest, 1, format.layout, format.type,
                        buffer.bytes.data + (texels - rest) * texel_bytes(buffer.format));
}

void BufferTexture::bind() const {
    if (rows_)
        glBindTexture(GL_TEXTURE_2D, rows_->texture);
    else
        glBindTexture(GL_TEXTURE_BUFFER, view_);
}

} // namespace afterglow::render::gl
