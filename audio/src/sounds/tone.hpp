// One sounding of a Patch. Pitch, volume and filters are functions of its age alone, so a tone can
// be taken up at any point.
#pragma once

#include "afterglow/audio/patch.hpp"

namespace afterglow::audio {

class Tone {
public:
    /// `patch` must outlive it. `held` is seconds added to the sustain, and may be infinite.
    Tone(const Patch& patch, double frequency, double held);

    /// In frames; infinite while it is held.
    double length() const;
    /// Begins the decay at `frame`, unless it has begun by then.
    void release(std::int64_t frame);
    /// Writes the frames from `first` on. Past its length they are silent.
    void render(std::int64_t first, std::span<float> samples);

private:
    /// A state-variable filter in its trapezoidal form, which is stable however fast it is swept.
    struct Filter {
        float band = 0;
        float low = 0;

        void run(std::span<float> samples, double cutoff, float damping, bool keep_low);
    };

    double frequency_at(double age) const;
    float level_at(double age) const;
    void oscillate(std::span<float> samples, double age);
    void make_noise(std::span<float> samples, double frequency);
    void add_phaser(std::span<float> samples, double age);

    const Patch* patch_;
    double frequency_;
    double decay_start_;
    std::uint32_t phase_ = 0;
    std::uint64_t generator_ = 0;
    float noise_from_ = 0;
    float noise_to_ = 0;
    float noise_phase_ = 1;
    Filter lowpass_;
    Filter highpass_;
    std::vector<float> delay_line_; ///< For the phaser.
    std::uint32_t delay_end_ = 0;
};

} // namespace afterglow::audio
