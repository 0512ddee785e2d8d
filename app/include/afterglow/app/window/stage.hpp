// A game in its window: the one place where ticks become pictures, sound and saves.
#pragma once

#include "afterglow/app/live/reloader.hpp"
#include "afterglow/app/runtime/save_store.hpp"
#include "afterglow/app/runtime/session.hpp"
#include "afterglow/app/window/auto_scale.hpp"
#include "afterglow/app/window/controls.hpp"
#include "afterglow/audio/speaker.hpp"

namespace afterglow::app {

class Stage {
public:
    /// With no game in `build`, an empty one stands in until `install`.
    Stage(const GameSource& source, const RunOptions& options, Statistics& statistics,
          Window& window, render::Renderer& renderer, const Build& build);

    Window& window() { return window_; }
    render::Renderer& renderer() { return renderer_; }
    Session& session() { return session_; }
    Simulation& simulation() { return session_.simulation(); }
    Painter& painter() { return painter_; }
    Controls& controls() { return controls_; }
    Statistics& statistics() { return statistics_; }
    const Canvas& canvas() const { return canvas_; }
    bool has_game() const { return has_game_; }
    /// What the last picture cost.
    double draw_seconds() const { return draw_seconds_; }
    /// Whether the game has quit, its ticks are up or the player has left.
    bool is_over() const;

    /// Reads the devices that send no events, and the size of the output.
    void poll();
    /// Handles the keys for fullscreen and screenshots, and passes the rest to the game.
    void handle(const WindowEvent& event);

    /// Says that the state has gone back in time, and its saved values with it.
    void note_rewind() { is_rewound_ = true; }
    /// Call before a tick that is not scripted. A run that was rewound goes on with the saved
    /// values that it had reached, or else it would write older ones over them. Returns whether it
    /// set any.
    bool catch_up_with_saves();

    /// Runs a tick with that input, or else the replay's or the player's. Returns its fault.
    std::optional<Diagnostic> tick(const std::optional<Input>& scripted = std::nullopt);
    /// 0 pauses the sound, and under 1 slows it.
    void set_speed(float speed);
    /// Makes a new picture if a tick has run since the last or `fresh` asks for one, and shows it.
    /// Returns whether it made one.
    bool present(const Decoration& decoration, bool fresh = false);

    /// Goes on with a rebuilt game and shader.
    void install(const Build& build);
    void restart();
    /// Writes the run's files. Returns whether it kept to its replay.
    bool finish();

private:
    void take_up_game();
    void take_screenshot();
    /// For the first game, and for one whose id has been edited.
    void move_to_data_folder(const Build& build);
    const SavedValues& saved_values() const;

    const GameSource& source_;
    const RunOptions& options_;
    Statistics& statistics_;
    Window& window_;
    render::Renderer& renderer_;
    bool has_game_;
    std::unique_ptr<SaveStore> saves_; ///< Null in a replay, which must not touch the player's.
    Session session_;
    Painter painter_;
    Controls controls_;
    std::vector<GamepadReading> gamepads_;
    std::optional<audio::Player> player_;
    std::optional<audio::Speaker> speaker_;

    AutoScale auto_scale_;
    Canvas canvas_;
    FrameCost undrawn_{0};
    double draw_seconds_ = 0;
    float speed_ = 1;
    bool fullscreen_wish_ = false;
    bool ended_ = false;
    bool is_rewound_ = false;
};

} // namespace afterglow::app
