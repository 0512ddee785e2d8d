#include "afterglow/player/player.hpp"

#include <algorithm>

namespace afterglow::player {

double Player::frame(double now) {
    constexpr double longest_wait = 1.0 / 60; // Gamepads send no events.
    constexpr double longest_ticking = 0.1;   // In seconds, before a picture is drawn anyway.
    stage_.poll();
    bool changed = handle_events();
    update();

    const double passed = now - last_frame_.value_or(now);
    const double rate = stage_.simulation().state().layout().rate * speed();
    // No ticks are owed for a paused frame, however long its work takes.
    last_frame_ = rate > 0 ? std::optional(now) : std::nullopt;
    stage_.set_speed(speed());
    const Stopwatch ticking;
    for (int due = rate > 0 ? pacer_.advance(passed, rate) : 0; due > 0 && !is_over(); --due) {
        changed = true;
        tick();
        // Ticks that take longer than they last must not keep the picture from the screen.
        if (speed() == 0 || ticking.seconds() > longest_ticking)
            break;
    }
    if (!has_faulted_)
        present(changed);
    return now + (rate > 0 ? std::min(longest_wait, pacer_.seconds_to_next(rate)) : longest_wait);
}

bool Player::handle_events() {
    // Handling one may add others to the shell's list, which then wait for the next frame.
    events_.clear();
    events_.swap(stage_.shell().events());
    bool changed = false;
    for (const Event& event : events_) {
        const bool taken = handle(event);
        if (!taken)
            stage_.handle(event);
        changed = changed || taken || std::holds_alternative<DamageEvent>(event);
    }
    return changed;
}

void Player::tick() {
    stage_.catch_up_with_saves();
    has_faulted_ = stage_.tick().has_value();
}

void Player::present(bool changed) {
    if (changed)
        stage_.present({});
}

} // namespace afterglow::player
