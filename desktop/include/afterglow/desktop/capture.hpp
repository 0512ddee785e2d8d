// What a run leaves in files: --screenshot, --video, --wav, --record and --stats.
#pragma once

#include "afterglow/audio/wav_writer.hpp"
#include "afterglow/desktop/run_options.hpp"
#include "afterglow/desktop/video_writer.hpp"
#include "afterglow/player/painter.hpp"

namespace afterglow::desktop {

void write_screenshot(const std::filesystem::path& file, const render::Picture& picture);

/// Every member throws an Error if a file cannot be written.
class Capture {
public:
    /// A video keeps its first size whatever becomes of the window. If the number of ticks to come
    /// is known, a progress bar shows how far the video is.
    Capture(const RunOptions& options, player::Session& session);

    /// Call after each tick.
    void add_sound();
    /// Call after each picture, with the ticks that ran since the one before.
    void add_picture(player::Painter& painter, int ticks);
    /// `painter` is null only if no picture was asked for.
    void finish(player::Painter* painter, const player::Framing& framing);

private:
    void show_progress();

    const RunOptions& options_;
    player::Session& session_;
    player::Framing video_framing_;
    std::optional<VideoWriter> video_;
    std::optional<audio::Player> mixer_;
    std::shared_ptr<const player::Game> mixed_game_;
    std::optional<audio::WavWriter> wav_;
    std::uint64_t pictures_ = 0;
    std::uint64_t shown_percent_ = 0;
};

} // namespace afterglow::desktop
