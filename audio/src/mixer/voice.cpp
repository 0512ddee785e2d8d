#include "mixer/voice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace afterglow::audio {
namespace {

constexpr float shortest_fade = 0.012F;
constexpr float longest_fade = 3600;
constexpr float easing_seconds = 0.006F;
constexpr double longest_counted_seconds = 60;
constexpr double resampler_reach = 64; // Frames that OpenAL reads beyond those that it plays.
constexpr float half_turn = std::numbers::pi_v<float>;

float eased(float value, float target, float share) {
    return std::abs(target - value) < 1e-4F ? target : value + (target - value) * share;
}

} // namespace

void Voice::Ramp::move_to(float new_target, float seconds) {
    target = new_target;
    seconds_left = within(seconds, 0, longest_fade);
    if (seconds_left == 0)
        value = target;
}

void Voice::Ramp::advance(float seconds) {
    value = seconds < seconds_left ? value + (target - value) * seconds / seconds_left : target;
    seconds_left = std::max(0.0F, seconds_left - seconds);
}

Voice::Voice(std::shared_ptr<const Sound> sound, const Cue& cue, float fade_seconds)
    : sound_(std::move(sound)), cue_(cue) {
    volume_.move_to(cue.controls.volume, 0);
    fade_level_.move_to(1, cue.played > 0 ? std::max(fade_seconds, shortest_fade) : fade_seconds);
}

void Voice::apply(const Command& command) {
    cue_.controls.apply(command);
    if (command.action == Action::adjust || command.action == Action::fade) {
        volume_.move_to(cue_.controls.volume, command.seconds);
    } else if (command.action == Action::stop) {
        stop(command.seconds);
    } else if (command.action == Action::release && !cue_.released) {
        cue_.released = cue_.played;
        if (stream_)
            stream_->release(next_frame_);
    }
}

void Voice::stop(float seconds) {
    seconds = within(seconds, has_begun() ? shortest_fade : 0, longest_fade);
    if (!is_stopping() || seconds < fade_level_.seconds_left)
        fade_level_.move_to(0, seconds);
}

Voice::Placement Voice::target_placement(const MixSettings& settings) const {
    const auto& [volumes, listener, speed] = settings;
    const Controls& controls = cue_.controls;
    Placement placement{volume_.value * sound_->description().volume *
                            within(volumes.master, 0, max_volume) *
                            within(cue_.music ? volumes.music : volumes.effects, 0, max_volume),
                        controls.pan, controls.pitch * speed};
    if (!controls.position)
        return placement;
    Point offset{};
    float sideways = 0;
    for (std::size_t axis = 0; axis < offset.size(); ++axis) {
        offset[axis] = (*controls.position)[axis] - listener.position[axis];
        if (listener.wrap[axis] > 0)
            offset[axis] = std::remainder(offset[axis], listener.wrap[axis]);
        sideways += offset[axis] * listener.right[axis];
    }
    const float distance = std::hypot(offset[0], offset[1], offset[2]);
    if (!std::isfinite(distance + sideways))
        return {0, 0, placement.pitch};
    const float near = sound_->description().distance;
    placement.gain *= near / std::max(distance, near);
    // A sound that passes through the listener crosses over, where it would otherwise jump.
    placement.pan = std::clamp(sideways / std::max(distance, near / 4), -1.0F, 1.0F);
    return placement;
}

double Voice::audibility(const MixSettings& settings) const {
    const Traits& traits = sound_->traits();
    const double left =
        traits.loops && !cue_.released ? longest_counted_seconds : traits.seconds - cue_.played;
    return target_placement(settings).gain * std::clamp(left, 0.001, longest_counted_seconds);
}

void Voice::begin() {
    const Traits& traits = sound_->traits();
    stream_ = sound_->open();
    next_frame_ = std::llround(cue_.played * traits.rate);
    if (cue_.released)
        stream_->release(std::llround(*cue_.released * traits.rate));
    const ALuint source = source_.emplace(traits.channels, traits.rate).name();
    alSourcef(source, AL_MAX_GAIN, max_volume * max_volume);
    alSourcef(source, AL_ROLLOFF_FACTOR, 0);
    // Resamplers are listed by quality. The last but one is band-limited, at half the cost.
    alSourcei(source, AL_SOURCE_RESAMPLER_SOFT, alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 2);
}

// In stereo, OpenAL Soft puts a mono source wholly on one side at 60 degrees, and a channel of a
// stereo source at 30.
void Voice::update_source() const {
    const ALuint source = source_->name();
    alSourcef(source, AL_GAIN, placement_.gain * std::sin(fade_level_.value * half_turn / 2));
    alSourcef(source, AL_PITCH, placement_.pitch);
    if (sound_->traits().channels == 1) {
        const float angle = placement_.pan * half_turn / 3;
        alSource3f(source, AL_POSITION, std::sin(angle), 0, -std::cos(angle));
    } else {
        const std::array<float, 2> angles{std::min(1.0F, 1 - 2 * placement_.pan) * half_turn / 6,
                                          std::max(-1.0F, -1 - 2 * placement_.pan) * half_turn / 6};
        alSourcefv(source, AL_STEREO_ANGLES, angles.data());
    }
}

bool Voice::feed(std::size_t frames, std::vector<float>& scratch) {
    const Traits& traits = sound_->traits();
    const double step = static_cast<double>(placement_.pitch) * traits.rate / output_rate;
    const auto needed =
        static_cast<std::int64_t>(static_cast<double>(frames) * step + resampler_reach);
    const std::int64_t ahead = source_->frames_ahead();
    if (drained_ || ahead >= needed)
        return ahead > 0;
    scratch.resize((needed - ahead) * traits.channels);
    const auto count = static_cast<std::int64_t>(stream_->read(next_frame_, scratch));
    next_frame_ += count;
    drained_ = count < needed - ahead;
    if (count > 0) {
        source_->queue(std::span(scratch).first(count * traits.channels));
        source_->play();
    }
    return ahead + count > 0;
}

bool Voice::prepare(std::size_t frames, const MixSettings& settings, std::vector<float>& scratch) {
    if (is_stopping() && fade_level_.value == 0)
        return false;
    const float seconds = static_cast<float>(frames) / output_rate;
    const Placement before = placement_;
    const float fade_level_before = fade_level_.value;
    const bool begins = !has_begun();
    if (begins) {
        begin();
        placement_ = target_placement(settings);
    } else {
        // OpenAL glides from one block's gain to the next, so a fade reaches 0 within a block.
        volume_.advance(seconds * settings.speed);
        fade_level_.advance(seconds * settings.speed);
        const Placement target = target_placement(settings);
        const float share = 1 - std::exp(-seconds / easing_seconds);
        placement_ = {eased(placement_.gain, target.gain, share),
                      eased(placement_.pan, target.pan, share),
                      eased(placement_.pitch, target.pitch, share)};
    }
    if (begins || placement_ != before || fade_level_.value != fade_level_before)
        update_source();
    cue_.played += static_cast<double>(frames) / output_rate * placement_.pitch;
    return feed(frames, scratch);
}

} // namespace afterglow::audio
