// The pictures and sound that a run leaves in files: --screenshot, --video and --wav.
#pragma once

#include "afterglow/app/runtime/painter.hpp"
#include "afterglow/app/runtime/run_options.hpp"
#include "afterglow/app/runtime/video_writer.hpp"
#include "afterglow/audio/wav_writer.hpp"

namespace afterglow::app {

void write_screenshot(const std::filesystem::path& file, const render::Picture& picture);

/// Every member throws an Error if a file cannot be written.
class Capture {
public:
    /// A video keeps `size` whatever becomes of the window. If the number of ticks to come is
    /// known, a progress bar shows how far the video is.
    Capture(const RunOptions& options, render::Size size, std::optional<float> aspect, float rate,
            std::optional<std::uint64_t> ticks);

    /// Call after each tick.
    void add_sound(const Simulation& simulation);
    /// Call after each picture, with the ticks that ran since the one before.
    void add_picture(Painter& painter, Simulation& simulation, int ticks);
    /// `painter` is null only if no picture was asked for.
    void finish(Painter* painter, Simulation& simulation, const Canvas& canvas);

private:
    void show_progress();

    const RunOptions& options_;
    Canvas video_canvas_;
    std::optional<VideoWriter> video_;
    std::optional<audio::Player> player_;
    std::shared_ptr<const Game> heard_game_;
    std::optional<audio::WavWriter> wav_;
    std::optional<std::uint64_t> total_ticks_;
    std::uint64_t pictures_ = 0;
    std::uint64_t shown_percent_ = 0;
};

} // namespace afterglow::app
