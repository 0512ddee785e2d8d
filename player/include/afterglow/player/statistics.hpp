// What --stats writes: how long ticks and frames took, and the state that the run reached.
#pragma once

#include "afterglow/core/stopwatch.hpp"
#include "afterglow/player/painter.hpp"

namespace afterglow::player {

/// Counts time from when it is made, and keeps nothing unless it is `wanted`.
class Statistics {
public:
    explicit Statistics(bool wanted) : wanted_(wanted) {}

    bool wanted() const { return wanted_; }
    void add_tick(float milliseconds);
    void add_frame(float milliseconds);
    void add_reload(float milliseconds, float in_driver);
    void add_seek(float milliseconds);

    /// `renderer` is null if nothing was drawn.
    std::string as_json(const Simulation& simulation, const render::Renderer* renderer,
                        float scale) const;

private:
    void add(std::vector<float>& times, float milliseconds) const;

    bool wanted_;
    Stopwatch since_start_;
    float first_picture_ms_ = 0;
    float last_picture_ms_ = 0;
    std::vector<float> ticks_;
    std::vector<float> frames_;
    std::vector<float> reloads_;
    std::vector<float> driver_compiles_;
    std::vector<float> seeks_;
};

} // namespace afterglow::player
