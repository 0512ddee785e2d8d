// What a conformance check works with: passes from a line of GLSL, a frame to change and draw, and
// the picture that came of it.
#pragma once

#include "afterglow/render/renderer.hpp"

#include <array>

namespace afterglow::render {

struct TrialPass {
    /// Statements that set `vec4 color`, and `seen` if that is to be shown instead. They may use
    /// `ivec2 pixel`, `vec2 uv`, `float value` and the samplers `input0`, `input1` and so on.
    std::string body;
    std::vector<Input> inputs;
    std::uint32_t target = no_target;
    Precision precision = Precision::half;
    bool shows = true;
    std::vector<std::string> types; ///< Of the first inputs. The others are sampler2D.
};

/// Red, green and blue from 0 to 255.
using Shade = std::array<int, 3>;

class Trial {
public:
    /// Neither side is a whole number of workgroups.
    static constexpr Size usual_size{20, 12};

    explicit Trial(Renderer& tested);

    /// May be called on another thread.
    Program prepare(const std::vector<TrialPass>& passes) const;
    /// Makes the scene, the output and the viewport all of one size.
    void resize(Size size);
    /// The first frame of a trial clears the targets.
    void draw(const Program& program, float value = 0);
    /// Reads back the output.
    const Picture& look();

    /// Throws an Error unless the pixel last looked at, counted from the top left, is that shade.
    void expect(std::uint32_t x, std::uint32_t y, Shade shade, std::string_view what) const;
    /// The same for every pixel of a fresh look.
    void expect_all(const std::function<Shade(int x, int y)>& shade_at, std::string_view what);
    void expect_all(Shade shade, std::string_view what);

    Renderer& renderer;
    Frame frame{.clear_targets = true};

private:
    std::array<float, 4> uniforms_{};
    Picture picture_;
};

} // namespace afterglow::render
