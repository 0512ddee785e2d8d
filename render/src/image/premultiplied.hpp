// The copy of an image that `sprite` filters. Its colours are multiplied by their alpha, so that
// the colour of a transparent texel never shows. Its mipmaps are made here and not by the driver,
// so that each of their texels is known to be the mean of just the pixels that lie under it, at
// any size: `sprite` relies on that to keep to one frame of a sheet.
#pragma once

#include "afterglow/render/image.hpp"

namespace afterglow::render {

class PremultipliedImage {
public:
    explicit PremultipliedImage(const Image& image);

    Texture texture() const {
        return {revision_, size_, TextureFormat::rgba_levels, levels_.data()};
    }

private:
    Size size_;
    std::uint64_t revision_ = new_texture_revision();
    std::vector<std::uint8_t> levels_;
};

} // namespace afterglow::render
