// Turns a game's state into a Frame: the values that its shader names, its pools sorted into
// tiles, and its text.
#pragma once

#include "afterglow/core/state.hpp"
#include "afterglow/render/keyboard.hpp"
#include "afterglow/render/shader.hpp"
#include "afterglow/render/text.hpp"

#include <array>
#include <memory>
#include <span>

namespace afterglow::render {

/// The point of game space in the middle of the picture, and how much it is magnified.
struct View {
    float x = 0;
    float y = 0;
    float zoom = 1;
};

/// Points are shares of the picture, from (0, 0) at its bottom left to (1, 1).
struct Mouse {
    std::array<float, 2> position{}; ///< Where it last was with the button down.
    std::array<float, 2> click{};    ///< Where the button last went down.
    bool down = false;
    bool clicked = false; ///< It went down since the last picture.
};

/// The 3D layer. The ray of point p of the picture is `forward * focal + right * p.x + up * p.y`.
struct WorldLayer {
    List<WorldVertex> triangles;
    std::array<float, 3> eye{};
    std::array<float, 3> right{1, 0, 0};
    std::array<float, 3> up{0, 1, 0};
    std::array<float, 3> forward{0, 0, 1};
    float focal = 1;
    float near = 1; ///< WorldVertex::depth is this over the distance along `forward`.
    float range = 1;
    std::array<float, 2> size{}; ///< Of the terrain, along x and z.
    bool wraps = false;
    Texture minimap; ///< With no pixels, the shader sees black.
};

struct FrameInput {
    const State* state = nullptr; ///< Of ScriptNames::layout, and null if that is.
    View view;
    std::span<const float> engine_values; ///< One for each of ScriptNames::engine_values.

    float rate = 60;
    std::uint64_t tick = 0;         ///< The tick that ran last, from 0. iTime is this over `rate`.
    std::uint32_t ticks_passed = 1; ///< Since the last picture, for `fade` and iTimeDelta.
    /// iFrame. Shaders set themselves up when it is 0 and count on its steps, so it should count
    /// pictures, or be `tick` only if every tick is drawn.
    std::uint32_t picture_number = 0;
    Mouse mouse;
    Keyboard keyboard;
    std::array<float, 4> date{2024, 0, 1, 0}; ///< Year, month from 0, day from 1, seconds.

    Size scene;             ///< With the game's aspect.
    Size output;            ///< See Frame.
    Rectangle viewport;     ///< See Frame. Text is placed within it.
    bool run_passes = true; ///< If not, only the overlay is made, over the last picture.

    WorldLayer world;
    std::span<const TextLine> text;
    Overlay overlay;                ///< Drawn above the text.
    List<Texture> overlay_textures; ///< What the batches of `overlay` mean by their `texture`.
};

/// Allocates only when a frame needs more than any before it.
class FrameBuilder {
public:
    explicit FrameBuilder(const Device& device);
    ~FrameBuilder();
    FrameBuilder(const FrameBuilder&) = delete;
    FrameBuilder& operator=(const FrameBuilder&) = delete;

    /// Call when either changes. The shader must fit the script. With none, no passes run.
    void use(Shader shader, ScriptNames script);

    /// The frame refers to this builder and to what `input` refers to, until the next call.
    Frame build(const FrameInput& input);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace afterglow::render
