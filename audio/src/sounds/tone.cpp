#include "sounds/tone.hpp"

#include "afterglow/audio/sound.hpp"
#include "afterglow/core/random.hpp"
#include "sounds/wavetable.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace afterglow::audio {
namespace {

constexpr std::int64_t control_frames = 24; // Pitch and filters move in steps of this length.
constexpr double full_cycle = 0x1p32;
constexpr float full_level = 0.4F; // Leaves room for several sounds before the limiter acts.
// A sound that starts or ends faster than this clicks.
constexpr float shortest_attack = 0.002F;
constexpr float shortest_decay = 0.005F;
constexpr double punch_seconds = 0.08;
constexpr double noise_values_per_cycle = 16;
constexpr std::uint32_t delay_line_frames = 1024;

double attack_of(const Patch& patch) {
    return std::max(patch.attack, shortest_attack);
}

double decay_of(const Patch& patch) {
    return std::max(patch.decay, shortest_decay);
}

double raised(double frequency, double octaves) {
    return octaves == 0 ? frequency : frequency * std::exp2(std::clamp(octaves, -20.0, 20.0));
}

} // namespace

Tone::Tone(const Patch& patch, double frequency, double held)
    : patch_(&patch), frequency_(frequency), decay_start_(attack_of(patch) + patch.sustain + held) {
    if (patch.phaser != 0 || patch.phaser_sweep != 0)
        delay_line_.resize(delay_line_frames);
}

double Tone::length() const {
    return std::ceil((decay_start_ + decay_of(*patch_)) * output_rate);
}

void Tone::release(std::int64_t frame) {
    decay_start_ = std::min(decay_start_, static_cast<double>(frame) / output_rate);
}

double Tone::frequency_at(double age) const {
    const Patch& patch = *patch_;
    const double time = patch.repeat > 0 ? std::fmod(age, patch.repeat) : age;
    const double slid = raised(frequency_, (patch.slide + patch.slide_sweep * time / 2) * time);
    double semitones = 0;
    if (const double step = time / patch.arpeggio_time; step >= 1 && !patch.arpeggio.empty()) {
        const auto last = static_cast<double>(patch.arpeggio.size());
        semitones = patch.arpeggio[static_cast<std::size_t>(std::min(step, last)) - 1];
    }
    if (patch.vibrato > 0)
        semitones += patch.vibrato * std::sin(2 * std::numbers::pi * patch.vibrato_rate * age);
    return raised(std::max<double>(slid, patch.min_freq), semitones / 12);
}

float Tone::level_at(double age) const {
    const double attack = attack_of(*patch_);
    const double rise = std::min(1.0, std::min(age, decay_start_) / attack);
    const double fall = std::clamp(1 - (age - decay_start_) / decay_of(*patch_), 0.0, 1.0);
    const double punch = std::clamp(1 - (age - attack) / punch_seconds, 0.0, 1.0);
    return full_level *
           static_cast<float>(rise * fall * fall * (1 + patch_->punch * punch * punch));
}

void Tone::make_noise(std::span<float> samples, double frequency) {
    const auto step =
        static_cast<float>(std::min(1.0, frequency * noise_values_per_cycle / output_rate));
    for (float& sample : samples) {
        noise_phase_ += step;
        if (noise_phase_ >= 1) {
            noise_phase_ -= 1;
            noise_from_ = noise_to_;
            noise_to_ = 3 * next_random(generator_) - 1.5F;
        }
        sample = noise_from_ + (noise_to_ - noise_from_) * std::min(noise_phase_, 1.0F);
    }
}

void Tone::oscillate(std::span<float> samples, double age) {
    const double frequency = frequency_at(age);
    if (patch_->wave == Wave::noise)
        return make_noise(samples, frequency);
    const Cycle cycle(patch_->wave, frequency);
    const auto step =
        static_cast<std::uint32_t>(std::min(0.5, frequency / output_rate) * full_cycle);
    if (patch_->wave == Wave::square) {
        const double duty = std::clamp(patch_->duty + patch_->duty_sweep * age, 0.03, 0.97);
        const auto shift = static_cast<std::uint32_t>(duty * full_cycle);
        for (float& sample : samples) {
            sample = 0.7F * (cycle.at(phase_) - cycle.at(phase_ - shift));
            phase_ += step;
        }
        return;
    }
    for (float& sample : samples) {
        sample = cycle.at(phase_);
        phase_ += step;
    }
}

void Tone::Filter::run(std::span<float> samples, double cutoff, float damping, bool keep_low) {
    const float gain = std::tan(
        static_cast<float>(std::numbers::pi * std::clamp(cutoff, 10.0, 22'000.0) / output_rate));
    const float scale = 1 / (1 + gain * (gain + damping));
    for (float& sample : samples) {
        const float high = (sample - (gain + damping) * band - low) * scale;
        const float middle = gain * high + band;
        const float bottom = gain * middle + low;
        band = gain * high + middle;
        low = gain * middle + bottom;
        sample = keep_low ? bottom : high;
    }
}

void Tone::add_phaser(std::span<float> samples, double age) {
    for (float& sample : samples) {
        const double milliseconds = std::abs(patch_->phaser + patch_->phaser_sweep * age);
        const double delay = std::min(milliseconds, 20.0) * output_rate / 1000;
        const auto whole = static_cast<std::uint32_t>(delay);
        delay_line_[++delay_end_ % delay_line_frames] = sample;
        const float late = std::lerp(delay_line_[(delay_end_ - whole) % delay_line_frames],
                                     delay_line_[(delay_end_ - whole - 1) % delay_line_frames],
                                     static_cast<float>(delay - whole));
        sample = 0.6F * (sample + late);
        age += 1.0 / output_rate;
    }
}

void Tone::render(std::int64_t first, std::span<float> samples) {
    const Patch& patch = *patch_;
    constexpr float butterworth_damping = std::numbers::sqrt2_v<float>;
    while (!samples.empty()) {
        const auto count =
            std::min<std::size_t>(samples.size(), control_frames - first % control_frames);
        const std::span<float> part = samples.first(count);
        const double age = static_cast<double>(first) / output_rate;
        const double duration = static_cast<double>(count) / output_rate;
        oscillate(part, age + duration / 2);
        if (patch.lowpass > 0)
            lowpass_.run(part, raised(patch.lowpass, patch.lowpass_sweep * age),
                         butterworth_damping - 1.3F * patch.resonance, true);
        if (patch.highpass > 0)
            highpass_.run(part, raised(patch.highpass, patch.highpass_sweep * age),
                          butterworth_damping, false);
        if (!delay_line_.empty())
            add_phaser(part, age);

        float level = level_at(age);
        const float slope = (level_at(age + duration) - level) / static_cast<float>(count);
        for (float& sample : part) {
            sample *= level;
            level += slope;
        }
        first += static_cast<std::int64_t>(count);
        samples = samples.subspan(count);
    }
}

} // namespace afterglow::audio
