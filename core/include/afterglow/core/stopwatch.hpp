// Measures the time that passes, for pacing and statistics. It never reaches a script.
#pragma once

#include <chrono>
#include <utility>

namespace afterglow {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    float milliseconds() const { return static_cast<float>(seconds() * 1000); }
    /// The seconds so far, from which it counts again.
    double lap() {
        const Clock::time_point before = std::exchange(start_, Clock::now());
        return std::chrono::duration<double>(start_ - before).count();
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

} // namespace afterglow
