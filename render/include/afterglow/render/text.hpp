// Text as the engine draws it above the scene, and its size, which needs no renderer.
#pragma once

#include <cstdint>
#include <string_view>

namespace afterglow::render {

/// Shares of TextLine::size. The font is monospaced.
inline constexpr float character_advance = 0.6F;
inline constexpr float line_spacing = 1.25F;

enum class Alignment : std::uint8_t { left, center, right };

/// Places and sizes are in game space with no view: y runs from -1 at the bottom to 1 at the top.
struct TextLine {
    std::string_view text;          ///< UTF-8. A `\n` starts another line, below.
    float x = 0;                    ///< The left end, middle or right end of each line.
    float y = 0;                    ///< The middle of the first line's capitals.
    float size = 0.08F;             ///< The height of an em. Capitals are 0.73 of it.
    std::uint32_t color = 0xffffff; ///< 0xRRGGBB.
    float opacity = 1;
    Alignment alignment = Alignment::left;
    std::uint32_t backing_color = 0; ///< Of a rectangle behind all its lines, with a margin.
    float backing_opacity = 0;
};

struct Character {
    char32_t code = 0;
    std::size_t bytes = 0;
};

/// `text` is UTF-8 and not empty. A byte that begins no character is taken alone, as U+FFFD.
Character first_character(std::string_view text);

/// The width of the longest line of `text`. The same on every machine.
float text_width(std::string_view text, float size);

} // namespace afterglow::render
