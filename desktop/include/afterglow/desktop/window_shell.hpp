// The player's shell on a desktop: a window with its renderer, the sound device, and the user's
// folders.
#pragma once

#include "afterglow/audio/speaker.hpp"
#include "afterglow/desktop/capture.hpp"
#include "afterglow/desktop/window.hpp"
#include "afterglow/player/player.hpp"

namespace afterglow::desktop {

class WindowShell final : public player::Shell {
public:
    /// Opens a window that suits `game`. Throws an Error if no renderer can start.
    WindowShell(const RunOptions& options, const player::Game& game);

    Window& window() { return window_; }
    render::Renderer& renderer() { return renderer_; }

    /// Puts the game on a stage, which lasts as long as this shell. Call it once.
    player::Stage& begin(player::Statistics& statistics, std::shared_ptr<const player::Game> game,
                         player::ReadyShader shader);
    /// Calls for frames until the run is over, and writes the run's files. Returns the exit status.
    int run(player::Player& player);
    /// Whether the user has closed the window, or pressed Ctrl+C.
    bool is_leaving() const;

private:
    std::vector<player::Event>& events() override { return window_.events(); }
    void read_gamepads(std::vector<player::GamepadReading>& readings) override {
        window_.read_gamepads(readings);
    }
    render::Size size() override { return window_.size(); }
    bool is_fullscreen() override { return window_.is_fullscreen(); }
    void set_fullscreen(bool fullscreen) override { window_.set_fullscreen(fullscreen); }
    void set_title(const std::string& title) override { window_.set_title(title); }
    audio::Player& sound() override;
    std::unique_ptr<player::SaveStorage> open_saves(const std::string& id) override;
    player::KeyBindings key_bindings(const std::string& id) override;
    void save_screenshot(const render::Picture& picture) override;
    void after_tick() override { capture_->add_sound(); }
    void after_picture(int ticks) override { capture_->add_picture(stage_->painter(), ticks); }

    // Each of these uses some of those above it, and so must be destroyed before them.
    const RunOptions& options_;
    Window window_;
    render::Renderer renderer_;
    std::optional<audio::Player> sound_;
    std::optional<audio::Speaker> speaker_;
    std::optional<player::Stage> stage_;
    std::optional<Capture> capture_;
};

} // namespace afterglow::desktop
