// An intro, a loop and a tail: where in its material a sound stands after playing for some time.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace afterglow::audio {

/// All in one unit: frames for a file, steps for a song. With a length of 10 and a loop from 2 to
/// 6, pass 0 plays 0 to 6 and each later pass 2 to 6, until the pass in which it is released runs
/// on to 10. After 7 have been played it is in pass 1, whose delay is 4, and so stands at 3.
class Segments {
public:
    /// With no loop.
    explicit Segments(double length) : length_(length), loop_end_(length), repeats_(0) {}
    Segments(double length, double loop_start, double loop_end)
        : length_(length), loop_start_(loop_start), loop_end_(loop_end) {}

    /// The part of the material that one pass plays straight through.
    struct Run {
        double start;
        double end;
        double delay; ///< The time played, less the place in the material.
    };

    bool loops() const { return repeats_ > 0; }
    /// The time that it plays in all; infinite until it is released.
    double total() const { return length_ + repeats_ * (loop_end_ - loop_start_); }

    /// The pass under way after `played` is the last.
    void release(double played) {
        const double passes = std::ceil((played - loop_end_) / (loop_end_ - loop_start_));
        repeats_ = std::clamp(passes, 0.0, repeats_);
    }

    /// How often it has gone back after `played`.
    double pass_at(double played) const {
        const double pass = std::floor((played - loop_start_) / (loop_end_ - loop_start_));
        return std::clamp(pass, 0.0, repeats_);
    }

    Run run(double pass) const {
        return {pass > 0 ? loop_start_ : 0, pass < repeats_ ? loop_end_ : length_,
                pass * (loop_end_ - loop_start_)};
    }
    bool is_last(double pass) const { return pass >= repeats_; }

private:
    double length_;
    double loop_start_ = 0;
    double loop_end_;
    double repeats_ = std::numeric_limits<double>::infinity();
};

} // namespace afterglow::audio
