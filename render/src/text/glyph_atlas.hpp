// The glyphs in use, each drawn at the size in pixels at which it is shown, in one texture.
#pragma once

#include "afterglow/render/frame.hpp"

#include <stb_truetype.h>

#include <array>
#include <unordered_map>
#include <vector>

namespace afterglow::render {

/// A rectangle of the atlas, and its top left corner from the left end of the baseline.
struct Glyph {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
};

class GlyphAtlas {
public:
    /// The texels around (1, 1) are solid.
    GlyphAtlas();

    /// `em` is in pixels. Null if the atlas is full.
    const Glyph* find(char32_t character, int em);
    /// Forgets every glyph. Returns false if it was already at its largest.
    bool grow_and_clear();

    Texture texture() const;

private:
    void clear();
    bool place(Glyph& glyph);

    std::array<stbtt_fontinfo, 2> fonts_{};
    int side_ = 256;
    std::vector<std::uint8_t> pixels_;
    std::uint64_t revision_ = 0;
    std::unordered_map<std::uint64_t, Glyph> glyphs_;
    // Glyphs stand in rows, of which the last is still being filled.
    int row_x_ = 0;
    int row_y_ = 0;
    int row_height_ = 0;
};

} // namespace afterglow::render
