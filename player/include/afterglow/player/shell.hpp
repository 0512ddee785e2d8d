// All that the player asks of what surrounds it. A port is one class that does these things and a
// loop that calls Player::frame. None of them may wait.
#pragma once

#include "afterglow/audio/player.hpp"
#include "afterglow/player/controls.hpp"
#include "afterglow/player/painter.hpp"
#include "afterglow/player/saves.hpp"

namespace afterglow::player {

class Shell {
public:
    virtual ~Shell() = default;

    /// What has happened since the player last emptied this list.
    virtual std::vector<Event>& events() = 0;
    /// Every gamepad that is plugged in now.
    virtual void read_gamepads(std::vector<GamepadReading>& readings) = 0;

    /// Of the window or canvas, in pixels. Empty while it is out of sight.
    virtual render::Size size() = 0;
    virtual bool is_fullscreen() = 0;
    virtual void set_fullscreen(bool fullscreen) = 0;
    virtual void set_title(const std::string& title) = 0;

    /// The mixer, whose samples the shell sends to its sound device. It is asked for only if the
    /// game has sounds.
    virtual audio::Player& sound() = 0;

    // In both, `id` is a Game::id.
    virtual std::unique_ptr<SaveStorage> open_saves(const std::string& id) = 0;
    virtual KeyBindings key_bindings(const std::string& id) = 0;

    /// For F12. If it throws an Error, that is reported as a warning and the game goes on.
    virtual void save_screenshot(const render::Picture& picture) = 0;

    // For a shell that captures the run. `ticks` ran since the picture before.
    virtual void after_tick() {}
    virtual void after_picture(int /*ticks*/) {}
};

} // namespace afterglow::player
