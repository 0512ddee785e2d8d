#include "afterglow/audio/speaker.hpp"

#include "mixer/openal.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

namespace afterglow::audio {
namespace {

using Clock = std::chrono::steady_clock;
using Frames = std::chrono::duration<std::int64_t, std::ratio<1, output_rate>>;

constexpr Frames piece{200};
constexpr Frames first_margin{1000};
constexpr Frames widest_margin{4800};

/// The mix as one stream on the real device. All voices live in the Player, so nothing is lost
/// with the device.
class DeviceOutput final : public Output {
public:
    explicit DeviceOutput(std::unique_ptr<Context> context)
        : context_(std::move(context)),
          period_(output_rate / std::max(10, context_->integer(ALC_REFRESH))) {
        const Context::Use use(*context_);
        source_ = std::make_unique<Source>(2, output_rate);
    }

    ~DeviceOutput() override {
        const Context::Use use(*context_);
        source_.reset();
    }

    std::optional<bool> needs_samples() override {
        if (context_->integer(ALC_CONNECTED) == ALC_FALSE)
            return std::nullopt;
        const Context::Use use(*context_);
        const Frames ahead{source_->frames_ahead()};
        // The device takes a period at a time. A machine that lets it run dry gets more slack.
        if (ahead.count() == 0 && std::exchange(playing_, false)) {
            margin_ = std::min(widest_margin, margin_ * 2);
            // A stopped source counts all that it is given as played.
            alSourceRewind(source_->name());
        }
        if (ahead < period_ + margin_)
            return true;
        if (!std::exchange(playing_, true))
            source_->play();
        return false;
    }

    void write(std::span<const float> samples) override {
        const Context::Use use(*context_);
        source_->queue(samples);
    }

private:
    std::unique_ptr<Context> context_;
    Frames period_;
    Frames margin_ = first_margin;
    bool playing_ = false;
    std::unique_ptr<Source> source_;
};

std::unique_ptr<Output> open_device_output() {
    auto context = Context::open_device();
    return context ? std::make_unique<DeviceOutput>(std::move(context)) : nullptr;
}

void pump(const std::stop_token& stop, Player& player, const SpeakerOptions& options) {
    std::array<float, 2 * piece.count()> samples{};
    std::unique_ptr<Output> output;
    bool warned = false;
    Clock::time_point next_try = Clock::now();
    Clock::time_point mixed_until = next_try;
    for (; !stop.stop_requested(); std::this_thread::sleep_for(piece)) {
        if (!output && Clock::now() >= next_try) {
            output = options.open();
            next_try = Clock::now() + options.retry;
            if (!output && !warned)
                options.warn({.message = "there is no sound device, so the game is silent",
                              .severity = Severity::warning});
            warned = !output;
        }
        if (!output) {
            // Sounds run their course unheard, to be in the right place when a device comes.
            mixed_until = std::max(mixed_until, Clock::now() - std::chrono::seconds(1));
            for (; mixed_until < Clock::now() && !stop.stop_requested();
                 mixed_until += std::chrono::duration_cast<Clock::duration>(piece))
                player.render(samples);
            continue;
        }
        std::optional<bool> needs_more;
        while ((needs_more = output->needs_samples()).value_or(false) && !stop.stop_requested()) {
            player.render(samples);
            output->write(samples);
        }
        if (!needs_more)
            output.reset();
        mixed_until = Clock::now();
    }
}

} // namespace

Speaker::Speaker(Player& player, SpeakerOptions options) {
    if (!options.open)
        options.open = open_device_output;
    if (!options.warn)
        options.warn = [](const Diagnostic& line) { std::fputs(describe(line).c_str(), stderr); };
    thread_ = std::jthread([&player, options = std::move(options)](const std::stop_token& stop) {
        pump(stop, player, options);
    });
}

} // namespace afterglow::audio
