// Draws a simulation with a renderer, in a window or not.
#pragma once

#include "afterglow/player/simulation.hpp"
#include "afterglow/render/renderer.hpp"
#include "afterglow/render/world_painter.hpp"

namespace afterglow::player {

/// A shader that the renderer's driver has compiled.
struct ReadyShader {
    render::Shader shader;
    render::Program program;
    float driver_ms = 0; ///< How long that took.
};

/// Throws an Error if the driver refuses it. May be called on any thread.
ReadyShader prepare_shader(render::Shader shader, render::Renderer& renderer);

/// Where a picture goes.
struct Framing {
    render::Size output;
    render::Rectangle viewport; ///< The game's part of the output.
    float scale = 1;            ///< The scene's share of the viewport's resolution.
};

/// The largest viewport with that aspect, in the middle. With no aspect, all of the output.
Framing fit_framing(render::Size output, std::optional<float> aspect, float scale);

/// The size of a game's window or picture when none is asked for.
render::Size usual_size(const Game& game);

/// What the engine itself draws above a game.
struct Decoration {
    std::span<const render::TextLine> text;
    render::Overlay overlay;
    render::List<render::Texture> textures;
};

class Painter {
public:
    /// `date` is that of tick 0, in seconds of local time since 1970.
    Painter(render::Renderer& renderer, std::int64_t date);

    const render::Renderer& renderer() const { return renderer_; }

    /// Call when the shader or the game changes.
    void use(ReadyShader shader, const Game& game);
    const ReadyShader& shader() const { return shader_; }
    /// The next picture has no previous one, and no key has been toggled.
    void forget_trails();
    /// Call after each tick, drawn or not.
    void watch_input(const Input& input, const Framing& framing);

    /// Runs the shader over the simulation's state, and shows the result if asked to.
    void draw(Simulation& simulation, const Framing& framing, bool present,
              const Decoration& decoration = {});
    /// Shows the last picture again.
    void redraw(Simulation& simulation, const Framing& framing, const Decoration& decoration);
    /// The last picture, with the game's text. Valid until the next call.
    const render::Picture& read(Simulation& simulation, const Framing& framing);

private:
    render::FrameInput frame_input(Simulation& simulation, const Framing& framing,
                                   const Decoration& decoration);

    render::Renderer& renderer_;
    render::FrameBuilder builder_;
    render::WorldPainter world_painter_;
    ReadyShader shader_;
    std::int64_t date_;
    std::uint32_t beat_cell_;
    render::Mouse mouse_;
    render::Keyboard keyboard_;
    std::optional<std::uint64_t> drawn_tick_;
    /// Shadertoy's iFrame for the next picture. After the trails are forgotten it goes on from the
    /// tick's number.
    std::uint32_t pictures_ = 0;
    std::vector<render::TextLine> text_;
    render::Picture picture_;
};

} // namespace afterglow::player
