#include "afterglow/render/image.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <stb_image_write.h>

#include <atomic>

namespace afterglow::render {

std::string encode_png(Size size, std::span<const std::uint8_t> pixels) {
    std::string file;
    const auto append = [](void* context, void* bytes, int count) {
        static_cast<std::string*>(context)->append(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &file, static_cast<int>(size.width),
                               static_cast<int>(size.height), Image::channels, pixels.data(),
                               0) == 0)
        throw Error("there is not enough memory to make the PNG file");
    return file;
}

std::uint64_t new_texture_revision() {
    static std::atomic<std::uint64_t> latest;
    return ++latest;
}

} // namespace afterglow::render
