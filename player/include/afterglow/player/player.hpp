// The game loop, turned inside out: whoever hosts the player calls `frame` from a loop of its own.
// The player needs no thread and no file system. It waits only if statistics are wanted, for the
// renderer to finish the picture that is being timed.
#pragma once

#include "afterglow/core/pacer.hpp"
#include "afterglow/player/stage.hpp"

namespace afterglow::player {

/// By itself it just plays, as for a shipped game. Live coding overrides its steps.
class Player {
public:
    explicit Player(Stage& stage) : stage_(stage) {}
    virtual ~Player() = default;
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// Handles the shell's events, runs the ticks that are due, and draws at most one picture.
    /// `now` is in seconds, from any start. Returns the time by which it should be called again;
    /// sooner does no harm.
    double frame(double now);

    bool is_over() const { return has_faulted_ || stage_.is_over(); }
    bool has_faulted() const { return has_faulted_; }

protected:
    /// Returns whether the event was meant for the tools and not for the game.
    virtual bool handle(const Event& /*event*/) { return false; }
    /// Called after the events and before the ticks.
    virtual void update() {}
    /// Ticks are due at this share of the game's rate.
    virtual float speed() const { return 1; }
    virtual void tick();
    /// `changed` says that a tick has run or that the picture needs drawing again.
    virtual void present(bool changed);

    Stage& stage_;

private:
    /// Returns whether any of them calls for the picture to be drawn again.
    bool handle_events();

    Pacer pacer_;
    std::optional<double> last_frame_; ///< Unset before the first frame, and while paused.
    std::vector<Event> events_;
    bool has_faulted_ = false;
};

} // namespace afterglow::player
