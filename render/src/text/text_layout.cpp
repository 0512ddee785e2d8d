#include "text/text_layout.hpp"

#include "text/characters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace afterglow::render {
namespace {

constexpr float capital_height = 0.73F;
constexpr float backing_margin = 0.4F;

struct Box {
    float left;
    float top;
    float right;
    float bottom;
};

/// The size at which glyphs are drawn. Large ones come in steps of at most a sixteenth, and are
/// shrunk to fit, so that text which grows and shrinks soon has all that it needs.
int drawn_em(float em) {
    constexpr float largest = 1024;
    const auto whole = static_cast<unsigned>(std::clamp(std::round(em), 1.0F, largest));
    const unsigned step = whole <= 64 ? 1 : std::bit_floor(whole) / 16;
    return static_cast<int>((whole + step - 1) / step * step);
}

std::uint32_t overlay_color(std::uint32_t rgb, float opacity) {
    const auto alpha = static_cast<std::uint32_t>(opacity > 0 ? std::min(opacity, 1.0F) * 255 : 0);
    return alpha << 24 | (rgb & 0xff) << 16 | (rgb & 0xff00) | (rgb >> 16 & 0xff);
}

class TextPainter {
public:
    TextPainter(GlyphAtlas& atlas, Rectangle viewport, OverlayLists& overlay)
        : atlas_(atlas), overlay_(overlay), viewport_(viewport),
          bounds_{static_cast<float>(viewport.x), static_cast<float>(viewport.y),
                  static_cast<float>(viewport.x) + static_cast<float>(viewport.size.width),
                  static_cast<float>(viewport.y) + static_cast<float>(viewport.size.height)},
          texel_(1 / static_cast<float>(atlas.texture().size.width)) {}

    /// Whether the atlas had room for every glyph.
    bool paint(std::span<const TextLine> lines) {
        overlay_.vertices.clear();
        overlay_.batches.clear();
        for (const TextLine& line : lines)
            paint_block(line);
        return complete_;
    }

private:
    void paint_block(const TextLine& block) {
        const float unit = (bounds_.bottom - bounds_.top) / 2;
        const float em = block.size * unit;
        const float x = (bounds_.left + bounds_.right) / 2 + block.x * unit;
        const float top = bounds_.top + (1 - block.y) * unit;
        if (!(em > 0) || !std::isfinite(em + x + top))
            return;
        const float share_before = static_cast<float>(block.alignment) / 2;
        if (block.backing_opacity > 0) {
            const float width = text_width(block.text, em);
            const auto breaks = static_cast<float>(std::ranges::count(block.text, '\n'));
            const float left = x - width * share_before;
            const float margin = em * backing_margin;
            add_quad({left - margin, top - em / 2 - margin, left + width + margin,
                      top + em * (breaks * line_spacing + 0.5F) + margin},
                     {1, 1, 2, 2}, overlay_color(block.backing_color, block.backing_opacity));
        }
        float baseline = top + em * capital_height / 2;
        for_each_line(block.text, [&](std::string_view line) {
            if (baseline + em > bounds_.top && baseline - 2 * em < bounds_.bottom)
                paint_line(line, x - text_width(line, em) * share_before, baseline, em,
                           overlay_color(block.color, block.opacity));
            baseline += em * line_spacing;
        });
    }

    void paint_line(std::string_view line, float left, float baseline, float em,
                    std::uint32_t color) {
        const int drawn = drawn_em(em);
        // At its own size and on whole pixels, a glyph is not blurred by filtering.
        const float ratio = em / static_cast<float>(drawn);
        const float scale = std::abs(em - static_cast<float>(drawn)) <= 0.5F ? 1 : ratio;
        for_each_character(line, [&](char32_t character, std::size_t column) {
            const float pen = left + static_cast<float>(column) * em * character_advance;
            if (character == ' ' || pen + em < bounds_.left || pen > bounds_.right)
                return;
            const Glyph* glyph = atlas_.find(character, drawn);
            complete_ &= glyph != nullptr;
            if (glyph == nullptr)
                return;
            const auto x = static_cast<float>(glyph->x);
            const auto y = static_cast<float>(glyph->y);
            const auto width = static_cast<float>(glyph->width);
            const auto height = static_cast<float>(glyph->height);
            const float corner_x = std::round(pen) + static_cast<float>(glyph->left) * scale;
            const float corner_y = std::round(baseline) + static_cast<float>(glyph->top) * scale;
            add_quad({corner_x, corner_y, corner_x + width * scale, corner_y + height * scale},
                     {x, y, x + width, y + height}, color);
        });
    }

    void add_quad(Box place, Box texels, std::uint32_t color) {
        std::vector<OverlayVertex>& vertices = overlay_.vertices;
        if (vertices.size() >= 4 * max_glyphs_shown)
            return;
        std::vector<OverlayBatch>& batches = overlay_.batches;
        if (batches.empty())
            batches.push_back({.scissor = viewport_});
        batches.back().index_count += 6;
        const Box uv = {texels.left * texel_, texels.top * texel_, texels.right * texel_,
                        texels.bottom * texel_};
        vertices.push_back({place.left, place.top, uv.left, uv.top, color});
        vertices.push_back({place.right, place.top, uv.right, uv.top, color});
        vertices.push_back({place.right, place.bottom, uv.right, uv.bottom, color});
        vertices.push_back({place.left, place.bottom, uv.left, uv.bottom, color});
    }

    GlyphAtlas& atlas_;
    OverlayLists& overlay_;
    Rectangle viewport_;
    Box bounds_;
    float texel_;
    bool complete_ = true;
};

} // namespace

void lay_out_text(std::span<const TextLine> lines, Rectangle viewport, GlyphAtlas& atlas,
                  OverlayLists& overlay) {
    // A full atlas grows. At its largest, it is emptied once of the glyphs of earlier frames.
    bool complete = TextPainter(atlas, viewport, overlay).paint(lines);
    for (bool grew = true; !complete && grew;) {
        grew = atlas.grow_and_clear();
        complete = TextPainter(atlas, viewport, overlay).paint(lines);
    }
    overlay.indices.clear();
    for (std::uint32_t first = 0; first < overlay.vertices.size(); first += 4)
        for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3})
            overlay.indices.push_back(first + corner);
}

} // namespace afterglow::render
