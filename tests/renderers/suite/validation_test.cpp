// What render::Renderer refuses to hand to a plugin.
#include "support/catch.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/render/renderer.hpp"

#include <utility>

namespace afterglow::test {
namespace {

using namespace render;

TEST_CASE("a frame that would lead a plugin out of bounds is refused") {
    Renderer renderer({.name = "gl"});
    const std::uint8_t pixel[4] = {};
    Texture textures[] = {{1, {1, 1}, TextureFormat::rgba, pixel}};
    const OverlayVertex vertices[3] = {};
    std::uint32_t indices[] = {0, 1, 2};
    OverlayBatch batches[] = {{0, 3, 0, {0, 0, {4, 4}}}};
    Frame frame{.textures = textures, .output = {4, 4}, .overlay = {vertices, indices, batches}};
    const auto refuses = [&](auto& field, auto value, const std::string& reason) {
        const auto before = std::exchange(field, value);
        CHECK_THROWS_WITH(renderer.draw(nullptr, frame), ContainsSubstring(reason));
        field = before;
    };
    refuses(indices[2], 3, "lacks a vertex");
    refuses(batches[0].first_index, 1, "lacks an index");
    refuses(batches[0].texture, 1, "lacks a texture");
    refuses(textures[0].pixels, nullptr, "no pixels");
    const std::uint32_t most = renderer.device().max_image_side;
    refuses(frame.output.width, most + 1, "at most " + std::to_string(most));
    frame.output.width = most;
    CHECK_NOTHROW(renderer.draw(nullptr, frame));

    const Pass empty[] = {{.shows = true}};
    CHECK_THROWS_WITH(renderer.prepare(empty), ContainsSubstring("has no GLSL"));
}

TEST_CASE("passes that would lead a plugin out of bounds are refused") {
    Renderer renderer({.name = "vk"});
    std::uint32_t code[] = {0x07230203, 0, 0, 0, 0, 1 << 16};
    Pass passes[] = {{.spirv = code, .target = 0, .shows = true, .group = {8, 8}},
                     {.spirv = code, .target = 0, .group = {8, 8}}};
    CHECK_THROWS_WITH(renderer.prepare(passes), ContainsSubstring("target of its own"));
    passes[1].target = 1;
    code[0] = 0;
    CHECK_THROWS_WITH(renderer.prepare(passes), ContainsSubstring("not SPIR-V"));
}

TEST_CASE("a pass with more inputs than its device allows is refused, with both numbers") {
    static const Plugin& gl = PluginCatalog().load("gl");
    Plugin modest = gl;
    modest.open = [](const Host* host, void** self, Device* device, Message* message) {
        const Status status = gl.open(host, self, device, message);
        device->max_pass_inputs = 16;
        return status;
    };
    Renderer renderer({.plugins = {{"modest", [&] { return &modest; }}}});
    const render::Input inputs[17] = {};
    const Pass passes[] = {{.glsl = "void main() {}", .inputs = inputs, .shows = true}};
    CHECK_THROWS_WITH(renderer.prepare(passes), ContainsSubstring("reads 17 images and buffers") &&
                                                    ContainsSubstring("allows 16"));
}

TEST_CASE("a renderer can be given its table, with no search for modules") {
    const Plugin* table = &PluginCatalog().load("gl");
    Renderer renderer({.plugins = {{"linked", [table] { return table; }}}});
    CHECK(renderer.name() == "linked");
    CHECK_THROWS_WITH(Renderer({.name = "gl", .plugins = {}}),
                      ContainsSubstring("no renderer named"));
}

} // namespace
} // namespace afterglow::test
