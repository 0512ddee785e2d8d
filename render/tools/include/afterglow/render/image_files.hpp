// Images from PNG files.
#pragma once

#include "afterglow/core/game_files.hpp"
#include "afterglow/render/image.hpp"

namespace afterglow::render {

inline constexpr std::uint32_t max_image_side = 8192;
inline constexpr std::size_t max_image_file_bytes = std::size_t{64} << 20;

enum class RowOrder : std::uint8_t { bottom_first, top_first };

/// Throws an Error if the file is missing, damaged, not a PNG or too large.
std::shared_ptr<const Image> load_image(const GameFiles& files, std::string_view name,
                                        RowOrder order = RowOrder::bottom_first);

} // namespace afterglow::render
