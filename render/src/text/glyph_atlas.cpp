#include "text/glyph_atlas.hpp"

#include "afterglow/render/image.hpp"

#include <algorithm>

namespace afterglow::embedded {
std::string_view text_font();
std::string_view symbol_font();
} // namespace afterglow::embedded

namespace afterglow::render {
namespace {

constexpr int largest_atlas_side = 4096;
constexpr int solid_side = 3;

} // namespace

GlyphAtlas::GlyphAtlas() {
    const std::array files = {embedded::text_font(), embedded::symbol_font()};
    for (std::size_t index = 0; index < fonts_.size(); ++index)
        stbtt_InitFont(&fonts_[index], reinterpret_cast<const unsigned char*>(files[index].data()),
                       0);
    clear();
}

const Glyph* GlyphAtlas::find(char32_t character, int em) {
    const std::uint64_t key = static_cast<std::uint64_t>(em) << 32 | character;
    if (const auto known = glyphs_.find(key); known != glyphs_.end())
        return &known->second;

    const auto code = static_cast<int>(character);
    const stbtt_fontinfo& font = fonts_[stbtt_FindGlyphIndex(fonts_.data(), code) != 0 ? 0 : 1];
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, static_cast<float>(em));
    Glyph glyph;
    int right = 0;
    int bottom = 0;
    stbtt_GetCodepointBitmapBox(&font, code, scale, scale, &glyph.left, &glyph.top, &right,
                                &bottom);
    glyph.width = right - glyph.left;
    glyph.height = bottom - glyph.top;
    if (!place(glyph))
        return nullptr;
    stbtt_MakeCodepointBitmap(&font, &pixels_[glyph.y * side_ + glyph.x], glyph.width, glyph.height,
                              side_, scale, scale, code);
    revision_ = new_texture_revision();

    // An accent with no width of its own is drawn to follow its letter.
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font, code, &advance, nullptr);
    if (advance == 0) {
        stbtt_GetCodepointHMetrics(&font, ' ', &advance, nullptr);
        glyph.left += static_cast<int>(static_cast<float>(advance) * scale);
    }
    return &(glyphs_[key] = glyph);
}

bool GlyphAtlas::place(Glyph& glyph) {
    if (row_x_ + glyph.width >= side_) {
        row_x_ = 1;
        row_y_ += row_height_ + 1;
        row_height_ = 0;
    }
    if (row_x_ + glyph.width >= side_ || row_y_ + glyph.height >= side_)
        return false;
    glyph.x = row_x_;
    glyph.y = row_y_;
    row_x_ += glyph.width + 1;
    row_height_ = std::max(row_height_, glyph.height);
    return true;
}

bool GlyphAtlas::grow_and_clear() {
    const bool grows = side_ < largest_atlas_side;
    side_ *= grows ? 2 : 1;
    clear();
    return grows;
}

void GlyphAtlas::clear() {
    pixels_.assign(static_cast<std::size_t>(side_) * side_, 0);
    for (int row = 0; row < solid_side; ++row)
        std::fill_n(&pixels_[static_cast<std::size_t>(row) * side_], solid_side, 255);
    glyphs_.clear();
    row_x_ = solid_side + 1;
    row_y_ = 1;
    row_height_ = solid_side;
    revision_ = new_texture_revision();
}

Texture GlyphAtlas::texture() const {
    const auto side = static_cast<std::uint32_t>(side_);
    return {revision_, {side, side}, TextureFormat::coverage, pixels_.data()};
}

} // namespace afterglow::render
