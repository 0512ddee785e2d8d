// What --stats writes: how long ticks and frames took, and the state that the run reached.
#pragma once

#include "afterglow/app/runtime/painter.hpp"
#include "afterglow/app/runtime/run_options.hpp"
#include "afterglow/app/runtime/stopwatch.hpp"

namespace afterglow::app {

/// Keeps nothing unless the options ask for a file.
class Statistics {
public:
    explicit Statistics(const RunOptions& options) : options_(options) {}

    bool wanted() const { return !options_.stats.empty(); }
    void add_tick(float milliseconds);
    void add_frame(float milliseconds);
    void add_reload(float milliseconds, float in_driver);
    void add_seek(float milliseconds);

    /// `renderer` is null if nothing was drawn. Throws an Error if the file cannot be written.
    void write(const Simulation& simulation, const render::Renderer* renderer, float scale) const;

private:
    void add(std::vector<float>& times, float milliseconds) const;

    const RunOptions& options_;
    Stopwatch since_start_;
    float first_picture_ms_ = 0;
    float last_picture_ms_ = 0;
    std::vector<float> ticks_;
    std::vector<float> frames_;
    std::vector<float> reloads_;
    std::vector<float> driver_compiles_;
    std::vector<float> seeks_;
};

} // namespace afterglow::app
