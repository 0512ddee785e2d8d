// Live coding around a Stage: reloads, pausing and rewinding, loops, errors on screen, and the
// keys and the inspector that drive them.
#pragma once

#include "afterglow/app/live/inspector.hpp"
#include "afterglow/app/live/messages.hpp"
#include "afterglow/app/live/reloader.hpp"
#include "afterglow/desktop/window_shell.hpp"

namespace afterglow::app {

class LiveTools final : public player::Player {
public:
    /// `first` is what the first build found wrong.
    LiveTools(desktop::WindowShell& shell, player::Stage& stage, Reloader& reloader,
              const Diagnostics& first);

private:
    bool handle(const player::Event& event) override;
    /// Applies a finished build, and carries out a seek that was asked for.
    void update() override;
    float speed() const override;
    /// A fault only pauses.
    void tick() override;
    /// Shows the game with the tools above it.
    void present(bool changed) override;

    /// Where the game stood before a reload that dropped some of its state.
    struct DroppedState {
        Snapshot before;
        Stopwatch age;
    };

    void begin_watching();
    void apply(const Build& build);
    void carry_over(const Build& build);
    /// `large` makes a step a second long.
    void run_command(Command command, bool large = false);
    void seek_by(std::int64_t ticks);
    void go_to(std::uint64_t tick, bool whole_trails);
    void pause_at(std::optional<Diagnostic> fault);
    void run_inspector();
    std::string status() const;
    std::uint64_t ticks_in(double seconds) const;

    desktop::WindowShell& shell_;
    Reloader& reloader_;
    std::optional<TimeMachine> time_machine_; ///< Made anew by a restart.
    std::optional<Inspector> inspector_;      ///< Made when it is first shown.
    bool inspecting_ = false;
    Transport transport_;
    std::optional<std::uint64_t> wanted_tick_;
    std::optional<Stopwatch> since_short_trails_; ///< Set while a seek's trails are cut short.
    bool picture_is_stale_ = false;
    std::optional<DroppedState> dropped_;
    std::optional<FileChange> unshown_change_; ///< Timed for --stats until its first picture.
    float unshown_driver_ms_ = 0;

    std::string build_errors_;
    std::string fault_;
    Messages messages_;
    std::jthread watching_; ///< Last, so that it is stopped before anything else is destroyed.
};

} // namespace afterglow::app
