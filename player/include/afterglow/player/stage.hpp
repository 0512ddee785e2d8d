// A game in its shell: the one place where ticks become pictures, sound and saves.
#pragma once

#include "afterglow/player/auto_scale.hpp"
#include "afterglow/player/session.hpp"
#include "afterglow/player/shell.hpp"

namespace afterglow::player {

struct StageOptions {
    SessionOptions session;
    /// Where the run begins, unless the session's options say otherwise. See Beginning.
    std::uint64_t seed = 0;
    std::int64_t date = 0;
    std::optional<float> scale; ///< Unset is `auto`.
    /// For a renderer with a display of its own that suits any size. Unset is the game's own.
    std::optional<render::Size> size;
    bool draws_out_of_sight = false; ///< As a video needs.
};

class Stage {
public:
    Stage(Shell& shell, render::Renderer& renderer, Statistics& statistics, StageOptions options,
          std::shared_ptr<const Game> game, ReadyShader shader);

    Shell& shell() { return shell_; }
    render::Renderer& renderer() { return renderer_; }
    Session& session() { return session_; }
    Simulation& simulation() { return session_.simulation(); }
    Painter& painter() { return painter_; }
    Controls& controls() { return controls_; }
    Statistics& statistics() { return session_.statistics(); }
    const Framing& framing() const { return framing_; }
    bool has_game() { return !simulation().game()->is_placeholder; }
    /// What the last picture cost.
    double draw_seconds() const { return draw_seconds_; }
    /// Whether the game has quit, its ticks are up or a renderer's own display has closed.
    bool is_over() const { return ended_ || session_.is_over(); }

    /// Reads the devices that send no events, and the size of the output.
    void poll();
    /// Handles the keys for fullscreen and screenshots, and passes the rest to the game.
    void handle(const Event& event);

    /// Says that the state has gone back in time, and its saved values with it.
    void note_rewind() { is_rewound_ = true; }
    /// Call before a tick that is not scripted. Rewinding also rewinds the saved values, such as a
    /// best score, and playing on from there would write the older score over the newer. So this
    /// puts the newest saved values back into the state, or in a replay, those that the recorded
    /// run put back at this tick. Returns whether it set any.
    bool catch_up_with_saves();

    /// Runs a tick with that input, or else the replay's or the player's. Returns its fault.
    std::optional<Diagnostic> tick(const std::optional<Input>& scripted = std::nullopt);
    /// 0 pauses the sound, and under 1 slows it.
    void set_speed(float speed);
    /// Makes a new picture if a tick has run since the last or `fresh` asks for one, and shows it.
    /// Returns whether it made one.
    bool present(const Decoration& decoration, bool fresh = false);

    /// Goes on with a rebuilt game and shader.
    void install(const std::shared_ptr<const Game>& game, ReadyShader shader);
    void restart();

private:
    /// Gives the shell the game's title and sounds.
    void show_game_to_shell();
    void take_screenshot();
    /// For the first game, and for one whose id has been edited.
    void switch_saves();
    const SavedValues& saved_values() const;
    /// Call whenever something other than play has set the saved cells.
    void reset_save_baseline();

    Shell& shell_;
    render::Renderer& renderer_;
    StageOptions options_;       ///< Without `session`, which is moved to session_.
    std::optional<Saves> saves_; ///< None in a replay, which must not touch the player's.
    Session session_;
    Painter painter_;
    Controls controls_;
    std::vector<GamepadReading> gamepads_;
    audio::Player* sound_ = nullptr; ///< Null until the game has sounds.

    AutoScale auto_scale_;
    Framing framing_;
    FrameCost undrawn_{0}; ///< Of the ticks since the last picture.
    double draw_seconds_ = 0;
    float speed_ = 1;
    bool wants_fullscreen_ = false; ///< What the script last asked for. F11 may have overruled it.
    bool ended_ = false;
    bool is_rewound_ = false;
};

} // namespace afterglow::player
