#include "bake/assets.hpp"

#include "afterglow/render/image_files.hpp"

#include <fmt/core.h>

namespace afterglow::app {

std::vector<render::NamedImage> bake_images(const vm::Program& program, const GameFiles& files,
                                            Diagnostics& diagnostics) {
    constexpr std::size_t max_images = 1024;
    constexpr std::uint64_t max_pixels = std::uint64_t{4} * 8192 * 8192;
    constexpr int max_faulty_images = 20; // Each may have taken long to fail.
    std::vector<render::NamedImage> images;
    std::uint64_t pixels = 0;
    int faulty = 0;
    for (const vm::Asset& asset : program.assets) {
        if (asset.keyword != "image")
            continue;
        try {
            images.push_back({asset.name, render::load_image(files, asset.file),
                              asset.number_or("smooth", 1) != 0,
                              asset.number_or("repeat", 0) != 0});
            pixels += images.back().image->size.area();
        } catch (const Error& error) {
            diagnostics.add(error.at(asset.location));
            if (++faulty == max_faulty_images)
                break;
        }
        if (images.size() > max_images || pixels > max_pixels) {
            diagnostics.error(asset.location,
                              fmt::format("a game has at most {} images, of {} pixels in all",
                                          max_images, max_pixels));
            break;
        }
    }
    return images;
}

} // namespace afterglow::app
