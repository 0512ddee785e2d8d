#include "afterglow/render/image_files.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>

namespace afterglow::render {

std::shared_ptr<const Image> load_image(const GameFiles& files, std::string_view name,
                                        RowOrder order) {
    const std::string file = files.read(name, max_image_file_bytes);
    if (!file.starts_with("\x89PNG\r\n\x1a\n"))
        throw Error(fmt::format("`{}` is not a PNG file", name), "save the image as a PNG");
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto length = static_cast<int>(file.size());
    const auto damaged = [&] {
        return Error(fmt::format("`{}` is damaged, or only partly written", name));
    };

    int width = 0;
    int height = 0;
    int stored_channels = 0;
    if (stbi_info_from_memory(bytes, length, &width, &height, &stored_channels) == 0)
        throw damaged();
    if (static_cast<std::uint32_t>(std::max(width, height)) > max_image_side)
        throw Error(fmt::format("`{}` is {}x{} pixels, and a side may be at most {}", name, width,
                                height, max_image_side));
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes, length, &width, &height, &stored_channels, Image::channels),
        stbi_image_free);
    if (!pixels)
        throw damaged();

    auto image = std::make_shared<Image>();
    image->size = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image->revision = new_texture_revision();
    image->pixels.reserve(image->size.area() * Image::channels);
    const std::size_t row_bytes = std::size_t{image->size.width} * Image::channels;
    for (std::size_t index = 0; index < image->size.height; ++index) {
        const std::size_t row =
            order == RowOrder::top_first ? index : image->size.height - 1 - index;
        const stbi_uc* first = pixels.get() + row * row_bytes;
        image->pixels.insert(image->pixels.end(), first, first + row_bytes);
    }
    return image;
}

} // namespace afterglow::render
