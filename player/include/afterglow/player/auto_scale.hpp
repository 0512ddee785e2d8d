// `--scale auto`: the scene's share of the window's resolution that the machine can keep up with.
//
// It goes through a ladder of scales, and decides once in each period of about half a second. The
// time to draw is taken to be proportional to the area. If pictures came late, it drops at once to
// the first scale that should fit. If the next scale up should fit with room to spare, it climbs
// one step. A climb that proves too slow makes it wait four times as long before the next, so that
// the scale does not flicker between two steps.
#pragma once

namespace afterglow::player {

struct FrameCost {
    int ticks = 1;           ///< That ran for this picture.
    double tick_seconds = 0; ///< Of all those ticks.
    double draw_seconds = 0; ///< What the device or the driver spent on the picture.
};

class AutoScale {
public:
    /// A software driver starts lower, since it seldom keeps up at full size.
    explicit AutoScale(bool software);

    float scale() const;
    /// Call after each picture of a game that is running at full speed.
    void observe(const FrameCost& cost, double rate);

private:
    int step_;
    int pictures_ = 0;
    FrameCost sum_{0};
    int spare_periods_ = 0; ///< Periods in a row that had time to spare.
    /// How many of those a step up takes. It backs off after each step up that proved too slow.
    int periods_to_raise_ = 1;
    bool just_raised_ = false;
};

} // namespace afterglow::player
