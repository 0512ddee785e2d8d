// Text above the scene.
#include "afterglow/render/llvmpipe.hpp"
#include "studio.hpp"

#include <limits>

namespace afterglow::test {
namespace {

using render::Alignment;
using render::TextLine;

struct Ink {
    int left = 1 << 20;
    int right = -1;
    int bottom = 1 << 20;
    int top = -1;
};

Ink find_ink(const render::Picture& picture) {
    Ink ink;
    for (int y = 0; y < static_cast<int>(picture.size.height); ++y) {
        for (int x = 0; x < static_cast<int>(picture.size.width); ++x) {
            if (pixel_at(picture, x, y) != black)
                ink = {std::min(ink.left, x), std::max(ink.right, x), std::min(ink.bottom, y),
                       std::max(ink.top, y)};
        }
    }
    return ink;
}

class TextStudio : public Studio {
public:
    explicit TextStudio(const std::string& renderer_name) : Studio(renderer_name) {
        load("void mainImage(out vec4 color, in vec2 fragCoord) { color = previous(fragCoord); }");
        input.scene = {300, 200};
    }

    render::Picture show(const TextLine& line) {
        input.text = {&line, 1};
        return draw();
    }
};

TEST_CASE("a text's width counts the characters of its longest line") {
    const auto columns = [](std::string_view text) {
        return std::lround(render::text_width(text, 1) / render::character_advance);
    };
    CHECK(columns("") == 0);
    CHECK(columns("Привет") == 6);
    CHECK(columns("ab\nlonger\n") == 6);
    CHECK(columns("e\xcc\x81") == 1);
    CHECK(columns("a\xff\xe2\x82") == 4);
}

TEST_CASE("text has its place, size, colour and alignment, and is never fed back") {
    TextStudio studio(EACH_RENDERER);
    studio.input.view = {5, 5, 3};
    TextLine line{.text = "HH", .x = 0.2F, .y = 0.5F, .size = 0.5F, .color = 0x00ff00};
    const render::Picture picture = studio.show(line);
    const Ink ink = find_ink(picture);
    CHECK(std::abs(ink.left - 172) <= 2);
    CHECK(std::abs(ink.right - 227) <= 2);
    CHECK(std::abs(ink.bottom - 132) <= 1);
    CHECK(std::abs(ink.top - 168) <= 1);
    const std::size_t inked = picture.size.area() - count_pixels(picture, black);
    CHECK(count_pixels(picture, green) > inked * 2 / 3);

    line.alignment = Alignment::center;
    CHECK(find_ink(studio.show(line)).left == ink.left - 30);
    line.alignment = Alignment::right;
    line.text = "H\nHH";
    const Ink two_lines = find_ink(studio.show(line));
    CHECK(two_lines.right == ink.right - 60);
    CHECK(std::abs(two_lines.bottom - (ink.bottom - 62)) <= 1);

    const render::Picture backed =
        studio.show({.text = " ", .size = 1, .backing_color = 0x0000ff, .backing_opacity = 1});
    CHECK(pixel_at(backed, 160, 100) == Rgb{0, 0, 255});
    CHECK(is_all(studio.show({}), black));
}

TEST_CASE("text looks the same on the plain path as with the extension") {
    std::vector<TextLine> lines;
    for (std::uint32_t count = 0; count < 200; ++count) {
        lines.push_back({.text = "Wg@",
                         .x = static_cast<float>(count % 13) / 4 - 1.7F,
                         .y = static_cast<float>(count % 17) / 8 - 1,
                         .size = 0.2F,
                         .color = count * 0x3b1d57 & 0xffffff,
                         .opacity = count % 5 == 0 ? 0.5F : 1});
    }
    const auto draw = [&](const std::string& renderer) {
        TextStudio studio(renderer);
        studio.load(
            "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, .4, 1); }");
        studio.input.text = lines;
        render::Picture picture = studio.draw();

        const render::Frame frame = studio.builder.build(studio.input);
        std::vector<std::uint32_t> inks;
        render::llvmpipe::for_each_run(
            frame.overlay.batches[0], frame,
            [&](std::uint32_t, std::uint32_t, std::uint32_t ink) { inks.push_back(ink); });
        CHECK(inks.size() < lines.size());
        CHECK(inks.at(1) == 0xff571d3b);
        return picture;
    };
    const std::string renderer = GENERATE("gl", "vk");
    CHECK(largest_difference(draw(renderer), draw(renderer + ":plain")) <= 2);
}

TEST_CASE("letters of many alphabets and common symbols each have a glyph") {
    TextStudio studio("gl:plain");
    const render::Picture missing = studio.show({.text = "\U000F0000", .size = 0.3F});
    for (const char* character : {"é", "ß", "ő", "Ж", "ї", "λ", "←", "♥", "★", "€", "×"}) {
        const render::Picture picture = studio.show({.text = character, .size = 0.3F});
        CHECK(!is_all(picture, black));
        CHECK(largest_difference(picture, missing) > 0);
    }
}

TEST_CASE("any size of text is harmless, and leaves later text as it was") {
    TextStudio studio("gl:plain");
    const TextLine plain{.text = "Score", .size = 0.2F};
    const render::Picture before = studio.show(plain);
    for (const float size :
         {std::numeric_limits<float>::quiet_NaN(), 1e30F, -1.0F, 1e-9F, 4.0F, 9.0F})
        studio.show({.text = "W@M", .x = -1, .size = size});
    CHECK(largest_difference(studio.show(plain), before) == 0);
}

} // namespace
} // namespace afterglow::test
