// Divides the state into the regions that the IR loads from and stores to.
#pragma once

#include "afterglow/core/layout.hpp"
#include "ir/module.hpp"

namespace afterglow::vm::lower {

struct PoolRegions {
    std::uint32_t end = 0;
    std::uint32_t count = 0;
    std::uint32_t room = 0;
    std::uint32_t epoch = 0;
    std::uint32_t status = 0;
    std::uint32_t touched = 0;
    std::uint32_t first_field = 0;
    ir::RegionSet all; ///< What a spawn may write.
};

/// Region numbers. That of an array is its index in the layout.
struct Regions {
    std::uint32_t tick_count = 0; ///< Its low 32 bits.
    std::uint32_t tick = 0;
    std::uint32_t time = 0;
    std::uint32_t scene_time = 0;
    std::uint32_t scene = 0;
    std::uint32_t generator = 0;
    std::vector<PoolRegions> pools;
};

Regions add_regions(const Layout& layout, std::vector<ir::Region>& regions);

} // namespace afterglow::vm::lower
