// Draws a shader over a hand-made state, as the engine does, on a renderer that all tests share.
#pragma once

#include "afterglow/render/frame_builder.hpp"
#include "afterglow/render/renderer.hpp"
#include "support/catch.hpp"

#include <map>

namespace afterglow::test {

using Files = std::map<std::string, std::string>;
using Rgb = std::array<int, 3>;

inline constexpr Rgb black = {0, 0, 0};
inline constexpr Rgb green = {0, 255, 0};

/// Runs the test on each renderer: first on the plain path, which a graphics card takes, and then
/// with whatever extension its device asks for.
#define EACH_RENDERER GENERATE("gl:plain", "vk:plain", "gl", "vk")

class Studio {
public:
    explicit Studio(const std::string& renderer, Layout layout = {});

    /// A new, empty state.
    void lay_out(Layout layout);
    /// Fails the test if the shader has errors.
    void load(const Files& files, std::string_view file = "scene.glsl");
    /// `body` follows the include.
    void load(const std::string& body);
    /// Draws one tick.
    render::Picture draw();

    /// Spawns an item with its first fields.
    Slot spawn(std::string_view pool, std::initializer_list<float> fields);
    std::span<float> values(std::string_view array);

    render::Renderer& renderer;
    bool bakes = false; ///< Whether `load` goes by way of a bundle's bytes.
    render::ScriptNames script;
    std::unique_ptr<State> state;
    render::FrameInput input;
    render::Shader shader;
    render::FrameBuilder builder;

private:
    render::Program program_;
};

Pool pool_of(std::string name, std::uint32_t capacity, std::initializer_list<const char*> fields);

/// `y` counts from the bottom.
Rgb pixel_at(const render::Picture& picture, std::uint32_t x, std::uint32_t y);
std::size_t count_pixels(const render::Picture& picture, Rgb color);
bool is_all(const render::Picture& picture, Rgb color);
int largest_difference(const render::Picture& first, const render::Picture& second);

/// What compiling says, with no renderer.
std::string messages_for(const Files& files, const render::ScriptNames& script = {},
                         std::string_view file = "scene.glsl");
/// A shader that is green exactly where `condition` holds.
std::string checking(std::string_view condition);

} // namespace afterglow::test
