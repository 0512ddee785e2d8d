// Shadertoy's shaders as they are pasted. Each one in shadertoy/ shows one kind of habit, and is
// green all over if that is handled.
#include "afterglow/core/whole_file.hpp"
#include "afterglow/render/minify.hpp"
#include "studio.hpp"
#include "support/folders.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

std::string exported(std::string_view inputs_of_image) {
    return fmt::format(R"({{"ver": "0.1", "renderpass": [
        {{"type": "image", "name": "Image", "inputs": [{}], "code":
         "void mainImage(out vec4 c, vec2 p) {{ c.g = float(READ(iChannel2) == 6.); }}"}},
        {{"type": "buffer", "name": "Buffer B", "outputs": [{{"id": "b", "channel": 0}}],
         "inputs": [{{"id": 257, "ctype": "buffer", "channel": 1}}], "code":
         "void mainImage(out vec4 c, vec2 p) {{ c.r = 2. * READ(iChannel1); }}"}},
        {{"type": "buffer", "name": "Buffer A", "outputs": [{{"id": 257, "channel": 0}}],
         "inputs": [{{"id": 257, "type": "buffer", "channel": 0}}], "code":
         "void mainImage(out vec4 c, vec2 p) {{\r\n c.r = READ(iChannel0) + 1.; }}"}},
        {{"type": "common", "name": "Common", "code":
         "#define READ(channel) texelFetch(channel, ivec2(p), 0).r"}}]}})",
                       inputs_of_image);
}

TEST_CASE("each habit of Shadertoy's authors works on both renderers, minified or not") {
    Studio studio(EACH_RENDERER);
    studio.input.scene = {37, 21};
    std::size_t count = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(source_folder() / "tests/scene/shadertoy")) {
        INFO(entry.path().filename());
        const Files pasted = {{"toy.glsl", read_file(entry.path(), 1 << 20)}};
        for (const Files& files :
             {pasted, render::minify_shader(GameFiles(pasted), "toy.glsl", {})}) {
            INFO(files.at("toy.glsl"));
            studio.load(files, "toy.glsl");
            studio.draw();
            CHECK(is_all(studio.draw(), green));
        }
        ++count;
    }
    CHECK(count > 10);
}

TEST_CASE("both renderers agree to the last bit") {
    const char* file = GENERATE("same_picture.glsl", "long_loops.glsl");
    const std::string path_taken = GENERATE(":plain", "");
    const auto draw = [&](const char* renderer) {
        Studio studio(renderer + path_taken);
        studio.input.scene = {16, 22};
        const auto path = source_folder() / "tests/scene" / file;
        studio.load({{"toy.glsl", read_file(path, 1 << 20)}}, "toy.glsl");
        return studio.draw();
    };
    CHECK(largest_difference(draw("gl"), draw("vk")) == 0);
}

TEST_CASE("a shader may be saved in any way") {
    Studio studio("gl:plain");
    studio.load(
        {{"scene.glsl", "\xef\xbb\xbf// \xff\xfe ünï \"it's\" @$`\r\n#define YES \\\r\n true\r\n"
                        "\xc2\xa0" +
                            checking("YES") + "/* never closed"}},
        "scene.glsl");
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("the uniforms have Shadertoy's meanings") {
    Studio studio(EACH_RENDERER);
    studio.load({{"scene.glsl", checking(R"(iResolution == vec3(64, 36, 1) && iTime == 2. &&
        iTimeDelta == .25 && iFrameRate == 4. && iDate == vec4(2001, 1, 3, 4) &&
        iMouse == vec4(32, 9, iFrame < 2 ? 16 : -16, iFrame < 1 ? 18 : -18) &&
        iChannelResolution[0] == iResolution && iChannelResolution[1].x == 0. &&
        iChannelTime[3] == 0. && iSampleRate == 44100. && gl_FragCoord.xy == fragCoord)")}},
                "scene.glsl");
    studio.input.rate = 4;
    studio.input.date = {2001, 1, 3, 4};
    for (const int frame : {0, 1, 2}) {
        studio.input.tick = 8;
        studio.input.mouse = {{0.5F, 0.25F}, {0.25F, 0.5F}, frame < 2, frame < 1};
        CHECK(is_all(studio.draw(), green));
    }
}

TEST_CASE("buffers run in the order of their names, at full precision, before the picture") {
    Studio studio(EACH_RENDERER, {.arrays = {{.name = "step", .initial = {0.001F}}}});
    const std::string head = "#include \"common.glsl\"\n";
    const std::string main = "\nvoid mainImage(out vec4 c, in vec2 p) { c.r = ";
    studio.load(
        {{"common.glsl", "#include <afterglow.glsl>\n#define AT(channel) texture(channel, p).r"},
         {"buffer_a.glsl", head + main + "max(AT(iChannel0), 4096.) + game.step * 500.; }"},
         {"buffer_b.glsl",
          head + "#iChannel3 \"buffer_a.glsl\" nearest repeat" + main + "AT(iChannel3) - 4096.; }"},
         {"dot.png", render::encode_png({1, 1}, std::array<std::uint8_t, 4>{0, 255, 0, 255})},
         {"scene.glsl", head + "#iChannel0 \"buffer_b.glsl\"\n#iChannel1 \"dot.png\" mipmap" +
                            main + "0.; if (AT(iChannel0) == 1.5) c = texture(iChannel1, p); }"}},
        "scene.glsl");
    studio.draw();
    CHECK(is_all(studio.draw(), black));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("Shadertoy's JSON export runs with its Common tab and its buffers") {
    Studio studio(EACH_RENDERER);
    const std::string toy = exported(R"({"id": "b", "type": "buffer", "channel": 2})");
    studio.load({{"toy.JSON", R"([{"Shader": )" + toy + "}]"}}, "toy.JSON");
    studio.draw();
    CHECK(is_all(studio.draw(), black));
    CHECK(is_all(studio.draw(), green));
}

TEST_CASE("an exported texture is upside down where its VFlip is off") {
    Studio studio(EACH_RENDERER);
    const std::array<std::uint8_t, 8> red_over_black = {255, 0, 0, 255, 0, 0, 0, 255};
    studio.load({{"art.png", render::encode_png({1, 2}, red_over_black)},
                 {"toy.json", R"({"renderpass": [{"type": "image", "inputs": [
        {"type": "texture", "filepath": "/a/art.jpg", "channel": 0, "sampler": {"vflip": "true"}},
        {"type": "texture", "filepath": "/a/art.jpg", "channel": 1, "sampler": {"vflip": "false"}},
        {"type": "texture", "filepath": "/a/art.jpg", "channel": 2, "sampler": {"vflip": false}}],
        "code": "#define LOW(n) texelFetch(iChannel##n, ivec2(0), 0).r\n)"
                              R"(void mainImage(out vec4 c, vec2 p) {)"
                              R"( c.rgb = vec3(LOW(0), LOW(1), LOW(2)); }"}]})"}},
                "toy.json");
    CHECK(is_all(studio.draw(), {0, 255, 255}));
}

TEST_CASE("an exported keyboard has JavaScript's key codes, and no other buttons") {
    Studio studio(EACH_RENDERER);
    studio.input.scene = {256, 3};
    studio.load({{"toy.json", R"({"renderpass": [{"type": "image",
        "inputs": [{"type": "keyboard", "channel": 3}], "code":
        "void mainImage(out vec4 c, vec2 p) { c.g = texture(iChannel3, p / iChannelResolution[3].xy).x; }"
        }]})"}},
                "toy.json");
    CHECK(is_all(studio.draw(), black));

    Input input;
    for (const char* name : {"KEY_RIGHT_SHIFT", "KEY_LEFT_ALT", "KEY_LEFT", "KEY_W", "KEY_SLASH",
                             "MOUSE_LEFT", "PAD_A", "FIRE"})
        input.held.set(find_button(name).value());
    studio.input.keyboard.watch(input);
    const render::Picture picture = studio.draw();
    CHECK(count_pixels(picture, green) == 5 * 3);
    for (const std::uint32_t code : {16, 18, 37, 87, 191})
        CHECK(pixel_at(picture, code, 0) == green);
}

TEST_CASE("an export that cannot be run says why") {
    const auto messages = [](const std::string& json) {
        return messages_for({{"toy.json", json}}, {}, "toy.json");
    };
    CHECK_THAT(messages(exported(R"({"type": "webcam", "channel": 1})")),
               ContainsSubstring("error: iChannel1 of Image is a webcam input"));
    CHECK_THAT(
        messages(exported(R"({"type": "texture", "filepath": "/a/rock.jpg", "channel": 0})")),
        ContainsSubstring("beside this file as rock.png"));
    CHECK_THAT(messages(exported(R"({"type": "mic", "channel": 0})")),
               ContainsSubstring("warning: iChannel0 of Image is a mic input"));
    CHECK_THAT(messages(R"({"renderpass": [{"type": "image", "name": "Image", "code": "\n@"}]})"),
               ContainsSubstring("toy.json (Image):2:1: error"));
    CHECK_THAT(messages("{\n\"renderpass\": [}"), ContainsSubstring("toy.json:2:16: error"));
    CHECK_THAT(messages("[1, 2]"), ContainsSubstring("not a Shadertoy export"));
}

} // namespace
} // namespace afterglow::test
