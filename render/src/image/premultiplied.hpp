// The copy of an image that `sprite` filters. Its colours are multiplied by their alpha, so that
// the colour of a transparent texel never shows. Its mipmaps are made here and not by the driver,
// so that each of their texels is known to be the mean of just the pixels that lie under it, at
// any size: `sprite` relies on that to keep to one frame of a sheet.
#pragma once

#include "afterglow/render/image.hpp"

namespace afterglow::render {

/// Its pixels are followed by their mipmaps, as TextureFormat::rgba_levels has them.
Image premultiplied(const Image& image);

} // namespace afterglow::render
