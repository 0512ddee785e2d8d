// Decides when a Stage ticks and what it shows, within the loop of a run in a window.
#pragma once

#include "afterglow/app/window/stage.hpp"

namespace afterglow::app {

/// By itself it just plays, as for a shipped game. Live coding overrides it.
class Director {
public:
    explicit Director(Stage& stage) : stage_(stage) {}
    virtual ~Director() = default;
    Director(const Director&) = delete;
    Director& operator=(const Director&) = delete;

    /// Returns whether the event was meant for the director and not for the game.
    virtual bool handle(const WindowEvent& /*event*/) { return false; }
    /// Called after the events and before the ticks.
    virtual void update() {}
    /// Ticks are due at this share of the game's rate.
    virtual float speed() const { return 1; }
    /// Returns false if a fault ends the run.
    virtual bool tick() {
        stage_.catch_up_with_saves();
        return !stage_.tick();
    }
    /// `changed` says that a tick has run or that the window needs drawing.
    virtual void present(bool changed) {
        if (changed)
            stage_.present({});
    }

protected:
    Stage& stage_;
};

using MakeDirector = std::unique_ptr<Director> (*)(Stage&, Reloader&, const Build& first);

/// `afterglow run` in a window. Returns the exit status. With no `make_live`, live coding is off.
int run_in_window(const GameSource& source, const RunOptions& options, MakeDirector make_live);

} // namespace afterglow::app
