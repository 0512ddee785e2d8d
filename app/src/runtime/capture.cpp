#include "afterglow/app/runtime/capture.hpp"

#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

namespace afterglow::app {

void write_screenshot(const std::filesystem::path& file, const render::Picture& picture) {
    platform::write_file(file, render::encode_png(picture.size, picture.pixels));
}

Capture::Capture(const RunOptions& options, render::Size size, std::optional<float> aspect,
                 float rate, std::optional<std::uint64_t> ticks)
    : options_(options), video_canvas_(fit_canvas(size, aspect, 1)), total_ticks_(ticks) {
    if (!options.video.empty())
        video_.emplace(options.video, size, rate);
    const bool video_has_sound = video_ && !video_->sound_file().empty();
    if (video_has_sound || !options.wav.empty()) {
        player_.emplace();
        wav_.emplace(video_has_sound ? video_->sound_file() : options.wav);
    }
}

void Capture::add_sound(const Simulation& simulation) {
    if (!wav_)
        return;
    if (heard_game_ != simulation.game()) {
        heard_game_ = simulation.game();
        player_->use(heard_game_->sounds);
    }
    player_->play(simulation.services().sound);
    wav_->write_tick(*player_, simulation.state().layout().rate);
}

void Capture::add_picture(Painter& painter, Simulation& simulation, int ticks) {
    if (!video_ || ticks == 0)
        return;
    const render::Picture& picture = painter.read(simulation, video_canvas_);
    for (int copy = 0; copy < ticks; ++copy)
        video_->add(picture);
    pictures_ += static_cast<std::uint64_t>(ticks);
    show_progress();
}

void Capture::show_progress() {
    if (!total_ticks_ || pictures_ > *total_ticks_)
        return;
    // A terminal redraws one line; a log gets a line for each fifth.
    const bool terminal = platform::error_stream_is_terminal();
    const std::uint64_t percent = pictures_ * 100 / *total_ticks_;
    if (percent < 100 && percent < shown_percent_ + (terminal ? 1 : 20))
        return;
    shown_percent_ = percent;
    fmt::print(stderr, "video [{:<25}] {:3}%{}", std::string(percent / 4, '#'), percent,
               terminal && percent < 100 ? '\r' : '\n');
}

void Capture::finish(Painter* painter, Simulation& simulation, const Canvas& canvas) {
    if (wav_)
        wav_->close();
    if (!options_.screenshot.empty())
        write_screenshot(options_.screenshot, painter->read(simulation, canvas));
    if (!video_)
        return;
    if (!options_.wav.empty() && !video_->sound_file().empty()) {
        std::filesystem::copy_file(video_->sound_file(), options_.wav,
                                   std::filesystem::copy_options::overwrite_existing);
    }
    video_->finish();
}

} // namespace afterglow::app
