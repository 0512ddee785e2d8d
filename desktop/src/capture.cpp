#include "afterglow/desktop/capture.hpp"

#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

namespace afterglow::desktop {

void write_screenshot(const std::filesystem::path& file, const render::Picture& picture) {
    platform::write_file(file, render::encode_png(picture.size, picture.pixels));
}

Capture::Capture(const RunOptions& options, player::Session& session)
    : options_(options), session_(session) {
    const player::Game& game = *session.simulation().game();
    video_framing_ = player::fit_framing(output_size(options, game), game.aspect(), 1);
    if (!options.video.empty())
        video_.emplace(options.video, video_framing_.output, game.program->layout->rate);
    const bool video_has_sound = video_ && !video_->sound_file().empty();
    if (video_has_sound || !options.wav.empty()) {
        mixer_.emplace();
        wav_.emplace(video_has_sound ? video_->sound_file() : options.wav);
    }
}

void Capture::add_sound() {
    if (!wav_)
        return;
    const player::Simulation& simulation = session_.simulation();
    if (mixed_game_ != simulation.game()) {
        mixed_game_ = simulation.game();
        mixer_->use(mixed_game_->sounds);
    }
    mixer_->play(simulation.services().sound);
    wav_->write_tick(*mixer_, simulation.state().layout().rate);
}

void Capture::add_picture(player::Painter& painter, int ticks) {
    if (!video_ || ticks == 0)
        return;
    const render::Picture& picture = painter.read(session_.simulation(), video_framing_);
    for (int copy = 0; copy < ticks; ++copy)
        video_->add(picture);
    pictures_ += static_cast<std::uint64_t>(ticks);
    show_progress();
}

void Capture::show_progress() {
    const std::optional<std::uint64_t> total = session_.options().ticks;
    if (!total || pictures_ > *total)
        return;
    // A terminal redraws one line; a log gets a line for each fifth.
    const bool terminal = platform::error_stream_is_terminal();
    const std::uint64_t percent = pictures_ * 100 / *total;
    if (percent < 100 && percent < shown_percent_ + (terminal ? 1 : 20))
        return;
    shown_percent_ = percent;
    fmt::print(stderr, "video [{:<25}] {:3}%{}", std::string(percent / 4, '#'), percent,
               terminal && percent < 100 ? '\r' : '\n');
}

void Capture::finish(player::Painter* painter, const player::Framing& framing) {
    player::Simulation& simulation = session_.simulation();
    if (session_.recording())
        platform::write_file(options_.record, write_recording(*session_.recording()));
    if (!options_.stats.empty()) {
        const render::Renderer* renderer = painter != nullptr ? &painter->renderer() : nullptr;
        platform::write_file(options_.stats,
                             session_.statistics().as_json(simulation, renderer, framing.scale));
    }
    if (wav_)
        wav_->close();
    if (!options_.screenshot.empty())
        write_screenshot(options_.screenshot, painter->read(simulation, framing));
    if (!video_)
        return;
    if (!options_.wav.empty() && !video_->sound_file().empty()) {
        std::filesystem::copy_file(video_->sound_file(), options_.wav,
                                   std::filesystem::copy_options::overwrite_existing);
    }
    video_->finish();
}

} // namespace afterglow::desktop
