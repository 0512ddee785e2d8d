#include "afterglow/player/auto_scale.hpp"

#include <algorithm>
#include <array>

namespace afterglow::player {
namespace {

constexpr std::array scales = {1.0F, 0.875F, 0.75F, 0.625F, 0.5F, 0.42F, 0.35F, 0.3F, 0.25F};
constexpr int last_step = scales.size() - 1;
/// Below half size a picture turns to mush, so there every second tick's picture is enough.
constexpr int last_sharp_step = 4;

double area(int step) {
    const double scale = scales[static_cast<std::size_t>(step)];
    return scale * scale;
}

double ticks_allowed(int step) {
    return step < last_sharp_step ? 1 : 2;
}

} // namespace

AutoScale::AutoScale(bool software) : step_(software ? 2 : 0) {}

float AutoScale::scale() const {
    return scales[static_cast<std::size_t>(step_)];
}

void AutoScale::observe(const FrameCost& cost, double rate) {
    ++pictures_;
    sum_.ticks += cost.ticks;
    sum_.tick_seconds += cost.tick_seconds;
    sum_.draw_seconds += cost.draw_seconds;
    // A single stall, such as a shader's first use, says nothing about the next frames.
    if (sum_.ticks < rate / 2 || pictures_ < 4)
        return;

    const double tick = sum_.tick_seconds / sum_.ticks;
    const double draw = sum_.draw_seconds / pictures_;
    // If the ticks alone are too slow, a smaller picture would only look worse.
    const double room = std::max(1 / rate - tick, 0.25 / rate);
    const auto load_at = [&](int step) {
        return draw * area(step) / area(step_) / (room * ticks_allowed(step));
    };
    const bool late = sum_.ticks > 1.1 * pictures_ * ticks_allowed(step_) && load_at(step_) > 0.7;
    const bool spare = !late && step_ > 0 && load_at(step_ - 1) < 0.8;
    spare_periods_ = spare ? spare_periods_ + 1 : 0;
    if (late) {
        int step = std::min(step_ + 1, last_step);
        while (step < last_step && load_at(step) > 0.9)
            ++step;
        step_ = step;
        periods_to_raise_ = just_raised_ ? std::min(periods_to_raise_ * 4, 256) : periods_to_raise_;
    }
    just_raised_ = spare_periods_ >= periods_to_raise_;
    if (just_raised_) {
        --step_;
        spare_periods_ = 0;
    }
    pictures_ = 0;
    sum_ = {0};
}

} // namespace afterglow::player
