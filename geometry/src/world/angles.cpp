#include "world/angles.hpp"

#include "afterglow/core/scalar_sleef.hpp"

#include <cmath>

namespace afterglow::geometry {

Angle::Angle(float radians) {
    if (radians == 0 || !std::isfinite(radians))
        return;
    const Sleef_float_2 both = AFTERGLOW_SLEEF_FLOAT(sincos, u35, radians);
    sine = both.x;
    cosine = both.y;
}

} // namespace afterglow::geometry
