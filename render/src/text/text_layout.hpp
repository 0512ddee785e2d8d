// Turns lines of text into the overlay's triangles.
#pragma once

#include "afterglow/render/text.hpp"
#include "text/glyph_atlas.hpp"

#include <span>

namespace afterglow::render {

/// Further glyphs of one frame are left out.
inline constexpr std::size_t max_glyphs_shown = 100'000;

/// What an Overlay refers to.
struct OverlayLists {
    std::vector<OverlayVertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<OverlayBatch> batches;
};

/// Replaces the triangles. Their texture, the frame's first, is the atlas as it is afterwards.
void lay_out_text(std::span<const TextLine> lines, Rectangle viewport, GlyphAtlas& atlas,
                  OverlayLists& overlay);

} // namespace afterglow::render
