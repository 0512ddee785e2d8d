// Which ticks `every(seconds)` is true on.
#pragma once

#include <cmath>
#include <cstdint>

namespace afterglow::vm::bytecode {

/// Whether `tick` is the first at or after a multiple of `seconds`. Never, for NaN.
inline bool is_due(std::uint64_t tick, float seconds, float rate) {
    double period = static_cast<double>(seconds) * static_cast<double>(rate);
    if (!(period > 1))
        return !std::isnan(period);
    // 0.1 is not exact as a float, and its error must not add up over a long run.
    const double whole = std::floor(period + 0.5);
    if (std::abs(period - whole) <= period * 0x1p-22)
        period = whole;
    const auto now = static_cast<double>(tick);
    return tick == 0 || std::floor(now / period) != std::floor((now - 1) / period);
}

} // namespace afterglow::vm::bytecode
