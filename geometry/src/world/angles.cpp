#include "world/angles.hpp"

#include <sleef.h>

#include <cmath>

namespace afterglow::geometry {

Angle::Angle(float radians) {
    if (radians == 0 || !std::isfinite(radians))
        return;
    const Sleef_float_2 both = Sleef_cinz_sincosf1_u35purec(radians);
    sine = both.x;
    cosine = both.y;
}

} // namespace afterglow::geometry
