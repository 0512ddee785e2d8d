// The hits that a script's collision loops find, for the terminal and for the inspector.
#pragma once

#include "afterglow/player/simulation.hpp"

#include <deque>

namespace afterglow::player {

class CollisionLog {
public:
    /// With `pools`, as in SessionOptions::logged_pools, it is on and writes to standard error.
    explicit CollisionLog(const std::optional<std::vector<std::string>>& pools);

    bool enabled = false;
    /// A hit is logged if its two pools are these, in either order. An empty name matches any.
    std::array<std::string, 2> filter;

    /// Throws an Error if the filter names a pool that `layout` lacks.
    void check_filter(const Layout& layout) const;
    void begin_tick(Simulation& simulation) const;
    void end_tick(Simulation& simulation, std::uint64_t tick);

    /// The latest lines, oldest first.
    const std::deque<std::string>& lines() const { return lines_; }
    void clear() { lines_.clear(); }

private:
    bool to_terminal_;
    std::deque<std::string> lines_;
};

/// The filter's name for the terrain.
inline constexpr std::string_view ground_name = "ground";

} // namespace afterglow::player
