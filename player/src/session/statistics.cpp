#include "afterglow/player/statistics.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace afterglow::player {
namespace {

/// The time that `share` of the times are under, or 0 if there are none.
double quantile(std::vector<float> times, double share) {
    if (times.empty())
        return 0;
    const auto rank = static_cast<std::ptrdiff_t>(static_cast<double>(times.size()) * share);
    std::ranges::nth_element(times, times.begin() + rank);
    return times[static_cast<std::size_t>(rank)];
}

double mean(const std::vector<float>& times) {
    return std::accumulate(times.begin(), times.end(), 0.0) /
           static_cast<double>(std::max<std::size_t>(times.size(), 1));
}

} // namespace

void Statistics::add(std::vector<float>& times, float milliseconds) const {
    if (wanted())
        times.push_back(milliseconds);
}

void Statistics::add_tick(float milliseconds) {
    add(ticks_, milliseconds);
}

void Statistics::add_frame(float milliseconds) {
    last_picture_ms_ = since_start_.milliseconds();
    if (frames_.empty())
        first_picture_ms_ = last_picture_ms_;
    add(frames_, milliseconds);
}

void Statistics::add_reload(float milliseconds, float in_driver) {
    add(driver_compiles_, in_driver);
    add(reloads_, milliseconds);
}

void Statistics::add_seek(float milliseconds) {
    add(seeks_, milliseconds);
}

std::string Statistics::as_json(const Simulation& simulation, const render::Renderer* renderer,
                                float scale) const {
    nlohmann::ordered_json json = {
        {"ticks", simulation.now()},
        {"tick_ms", quantile(ticks_, 0.5)},
        {"tick_ms_mean", mean(ticks_)},
        {"tick_ms_99", quantile(ticks_, 0.99)},
        {"frames", frames_.size()},
        {"frame_ms", quantile(frames_, 0.5)},
        {"frame_ms_99", quantile(frames_, 0.99)},
        {"state_hash", fmt::format("{:016x}", state_hash(simulation.state()))},
        {"state_bytes", simulation.state().snapshot().size_bytes()},
        {"vm", simulation.backend() == vm::Backend::native ? "native" : "interp"},
        {"seconds", since_start_.seconds()}};
    if (renderer != nullptr) {
        json["renderer"] = renderer->name();
        json["device"] = renderer->device().name;
        json["scale"] = scale;
        json["first_picture_ms"] = first_picture_ms_;
    }
    if (frames_.size() > 1) {
        json["frames_per_second"] =
            1000 * static_cast<double>(frames_.size() - 1) / (last_picture_ms_ - first_picture_ms_);
    }
    if (!reloads_.empty()) {
        json["reloads"] = reloads_.size();
        json["reload_ms"] = quantile(reloads_, 0.5);
        json["reload_driver_ms"] = quantile(driver_compiles_, 0.5);
    }
    if (!seeks_.empty())
        json["seek_ms"] = quantile(seeks_, 0.5);
    return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

} // namespace afterglow::player
