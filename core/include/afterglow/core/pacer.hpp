// The fixed timestep: turns the time that passes into whole ticks.
#pragma once

#include <algorithm>
#include <cmath>

namespace afterglow {

class Pacer {
public:
    /// The ticks to run now that `seconds` more have passed. After a stall that is at most a
    /// quarter of a second's worth, so that the game slows down and does not leap.
    int advance(double seconds, double rate) {
        owed_ += seconds * rate;
        // A display at the tick rate wakes us a little early as often as a little late. Leaning
        // toward one tick keeps that from showing as none in one frame and two in the next.
        constexpr double lean = 0.25;
        const double due = owed_ < 1 - lean ? 0 : std::max(1.0, std::floor(owed_ - lean));
        const double cap = std::max(2.0, std::floor(rate / 4));
        owed_ = due > cap ? 0 : owed_ - due;
        return static_cast<int>(std::min(due, cap));
    }

    double seconds_to_next(double rate) const { return std::max(0.0, (1 - owed_) / rate); }

private:
    double owed_ = 1; ///< The first tick is due at once.
};

} // namespace afterglow
