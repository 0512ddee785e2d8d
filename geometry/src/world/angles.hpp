// Sines and cosines that are the same, bit for bit, on every machine.
#pragma once

namespace afterglow::geometry {

struct Angle {
    /// NaN and infinity count as 0.
    explicit Angle(float radians);

    float sine = 0;
    float cosine = 1;
};

} // namespace afterglow::geometry
