// Band-limited waves. Each is kept in versions with more and more harmonics, and a pitch reads the
// richest whose harmonics all lie below half the sample rate, so that none folds back as an alias.
#pragma once

#include "afterglow/audio/patch.hpp"

namespace afterglow::audio {

/// One cycle of a wave, as it may sound at one pitch.
class Cycle {
public:
    static constexpr int index_bits = 12;

    /// `wave` is not noise, and a square gives the saw from which it is made.
    Cycle(Wave wave, double frequency);

    /// A whole cycle of `phase` is 2^32.
    float at(std::uint32_t phase) const {
        constexpr int fraction_bits = 32 - index_bits;
        const std::uint32_t index = phase >> fraction_bits;
        const auto fraction = static_cast<float>(phase & ((1U << fraction_bits) - 1)) /
                              static_cast<float>(1U << fraction_bits);
        const float rich = rich_[index] + (rich_[index + 1] - rich_[index]) * fraction;
        const float plain = plain_[index] + (plain_[index + 1] - plain_[index]) * fraction;
        return plain + (rich - plain) * blend_;
    }

private:
    const float* rich_;
    const float* plain_;
    float blend_; ///< Blends the two, so that a slide drops its harmonics without a click.
};

} // namespace afterglow::audio
