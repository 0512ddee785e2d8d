// PNG files: a game's sprites on their way in, and screenshots on their way out.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "afterglow/render/frame.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace afterglow::render {

inline constexpr std::uint32_t max_image_side = 8192;
inline constexpr std::size_t max_image_file_bytes = std::size_t{64} << 20;

struct Image {
    Size size;
    std::vector<std::uint8_t> pixels; ///< RGBA. A shader samples the first row at v = 0.
    std::uint64_t revision = 0;       ///< For Texture::revision.

    Texture texture() const { return {revision, size, TextureFormat::rgba, pixels.data()}; }
};

enum class RowOrder : std::uint8_t { bottom_first, top_first };

/// Throws an Error if the file is missing, damaged, not a PNG or too large.
std::shared_ptr<const Image> load_image(const GameFiles& files, std::string_view name,
                                        RowOrder order = RowOrder::bottom_first);

/// The bytes of a PNG file for RGBA pixels whose top row is first.
std::string encode_png(Size size, std::span<const std::uint8_t> pixels);

/// A Texture::revision that this process has not given out before.
std::uint64_t new_texture_revision();

} // namespace afterglow::render
