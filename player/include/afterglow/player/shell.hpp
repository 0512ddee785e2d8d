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

    /// Of the picture's place, in pixels. Empty while it is out of sight.
    virtual render::Size size() = 0;
    virtual bool is_fullscreen() = 0;
    virtual void set_fullscreen(bool fullscreen) = 0;
    virtual void set_title(const std::string& title) = 0;

    /// What the shell takes its samples from. Only a game that has sounds asks for it.
    virtual audio::Player& sound() = 0;

    // These two are those of the game with this Game::id.
    virtual std::unique_ptr<SaveStorage> open_saves(const std::string& id) = 0;
    virtual Bindings bindings(const std::string& id) = 0;

    /// Keeps a picture that the player asked for with F12.
    virtual void keep_screenshot(const render::Picture& picture) = 0;

    // For a shell that captures the run. `ticks` ran since the picture before.
    virtual void after_tick() {}
    virtual void after_picture(int /*ticks*/) {}
};

} // namespace afterglow::player
