// Lets images be part of an archive. See core/archive.hpp.
#pragma once

#include "afterglow/core/archive.hpp"
#include "afterglow/render/script_names.hpp"

namespace afterglow::render {

AFTERGLOW_ARCHIVE(Size, width, height)

template <typename Archive>
void save(Archive& archive, const Image& image) {
    archive(image.size, image.pixels);
}

/// A revision means something only in the process that gave it out, so the image gets a new one.
template <typename Archive>
void load(Archive& archive, Image& image) {
    archive(image.size, image.pixels);
    image.revision = new_texture_revision();
}

AFTERGLOW_ARCHIVE(NamedNumber, name, value)
AFTERGLOW_ARCHIVE(NamedImage, name, image, smooth, repeats)

} // namespace afterglow::render
