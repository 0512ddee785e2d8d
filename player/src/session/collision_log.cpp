#include "afterglow/player/collision_log.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::player {

CollisionLog::CollisionLog(const std::optional<std::vector<std::string>>& pools)
    : enabled(pools.has_value()), to_terminal_(enabled) {
    if (pools)
        std::ranges::copy(*pools, filter.begin());
}

void CollisionLog::check_filter(const Layout& layout) const {
    std::vector<std::string> names = {std::string(ground_name)};
    for (const Pool& pool : layout.pools)
        names.push_back(pool.name);
    for (const std::string& name : filter) {
        if (!name.empty() && std::ranges::count(names, name) == 0)
            throw Error(fmt::format("there is no pool `{}` to log", name),
                        did_you_mean(name, names));
    }
}

void CollisionLog::begin_tick(Simulation& simulation) const {
    if (!enabled)
        return;
    simulation.services().world.logs = [this](const Pool& a, const Pool* b) {
        const auto matches = [&](std::size_t index, const Pool* pool) {
            return filter[index].empty() ||
                   filter[index] == (pool != nullptr ? std::string_view(pool->name) : ground_name);
        };
        return (matches(0, &a) && matches(1, b)) || (matches(0, b) && matches(1, &a));
    };
}

void CollisionLog::end_tick(Simulation& simulation, std::uint64_t tick) {
    constexpr std::size_t kept = 500;
    WorldServices& world = simulation.services().world;
    for (const LoggedHit& hit : world.log) {
        lines_.push_back(fmt::format("tick {}: {}", tick, describe(hit)));
        if (to_terminal_)
            fmt::print(stderr, "{}\n", lines_.back());
        if (lines_.size() > kept)
            lines_.pop_front();
    }
    world.log.clear();
    world.logs = nullptr;
}

} // namespace afterglow::player
