#include "textures.hpp"

#include "afterglow/render/frame_plan.hpp"
#include "afterglow/render/llvmpipe.hpp"

namespace afterglow::render::gl {

Textures::Textures() {
    for (const Filter filter : {Filter::nearest, Filter::linear, Filter::mipmap}) {
        for (const Wrap wrap : {Wrap::clamp, Wrap::repeat}) {
            const GLuint name = sampler(filter, wrap);
            const GLint enlarge = filter == Filter::nearest ? GL_NEAREST : GL_LINEAR;
            const GLint edge = wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_REPEAT;
            glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, enlarge);
            glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                                filter == Filter::mipmap ? GL_LINEAR_MIPMAP_LINEAR : enlarge);
            glSamplerParameteri(name, GL_TEXTURE_WRAP_S, edge);
            glSamplerParameteri(name, GL_TEXTURE_WRAP_T, edge);
        }
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void Textures::update(List<Texture> textures) {
    for (std::size_t index = 0; index < textures.size; ++index) {
        const Texture& texture = textures[index];
        const bool rgba = texture.format != TextureFormat::coverage;
        const Format format = rgba ? rgba8 : Format{GL_R8, GL_RED, GL_UNSIGNED_BYTE};
        if (index == uploaded_.size())
            uploaded_.push_back({Image(texture.size, format, rgba)});
        else if (!uploaded_[index].image.is(texture.size, format, rgba))
            uploaded_[index] = {Image(texture.size, format, rgba)};
        Uploaded& uploaded = uploaded_[index];
        if (std::exchange(uploaded.revision, texture.revision) == texture.revision)
            continue;
        glBindTexture(GL_TEXTURE_2D, uploaded.image.texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture.size.width, texture.size.height,
                        format.layout, format.type, texture.pixels);
        for (std::uint32_t level = 1; level < given_levels(texture); ++level) {
            const Size size = level_size(texture.size, level);
            glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, size.width, size.height, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, texture.pixels + level_offset(texture.size, level));
        }
        if (texture.format == TextureFormat::rgba)
            uploaded.image.update_mipmaps();
    }
}

GLuint Textures::stamp(std::size_t index, const Texture& texture) {
    Uploaded& uploaded = uploaded_[index];
    if (!uploaded.stamp)
        uploaded.stamp.emplace(texture.size, bgra8);
    if (std::exchange(uploaded.stamp_revision, texture.revision) != texture.revision) {
        glBindTexture(GL_TEXTURE_2D, uploaded.stamp->texture);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture.size.width, texture.size.height, GL_BGRA,
                        GL_UNSIGNED_BYTE, llvmpipe::stamp_of(texture).data());
    }
    return uploaded.stamp->texture;
}

} // namespace afterglow::render::gl
