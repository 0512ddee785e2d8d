#include "lower/regions.hpp"

#include "afterglow/core/state.hpp"

#include <cstddef>

namespace afterglow::vm::lower {

Regions add_regions(const Layout& layout, std::vector<ir::Region>& regions) {
    const auto add = [&](ir::Region region) {
        regions.push_back(std::move(region));
        return static_cast<std::uint32_t>(regions.size() - 1);
    };
    const auto cell_at = [](std::size_t byte) {
        return static_cast<std::uint32_t>(byte / sizeof(float));
    };
    const auto add_clock = [&](const char* name, std::size_t byte, ir::Type type) {
        return add({.name = name, .cell = cell_at(byte), .type = type, .steady = true});
    };

    for (const Array& array : layout.arrays)
        add({.name = array.name, .cell = array.offset, .size = array.size()});
    Regions numbers{
        .tick_count = add_clock("ticks", offsetof(StateHeader, tick), ir::Type::integer),
        .tick = add_clock("tick", offsetof(StateHeader, tick_value), ir::Type::number),
        .time = add_clock("time", offsetof(StateHeader, time), ir::Type::number),
        .scene_time = add_clock("scene_time", offsetof(StateHeader, scene_time), ir::Type::number),
        .scene = add_clock("scene", offsetof(StateHeader, scene_value), ir::Type::number),
        .generator = add({.name = "generator",
                          .cell = cell_at(offsetof(StateHeader, random)),
                          .size = 2,
                          .type = ir::Type::integer})};

    for (const Pool& pool : layout.pools) {
        const auto add_counter = [&](std::string name, std::size_t byte) {
            return add({.name = std::move(name),
                        .cell = pool.header + cell_at(byte),
                        .type = ir::Type::integer,
                        .lowest = 0,
                        .highest = static_cast<std::int32_t>(pool.slots)});
        };
        const auto add_column = [&](std::string name, std::uint32_t cell, ir::Type type) {
            return add({.name = std::move(name), .cell = cell, .size = pool.slots, .type = type});
        };
        PoolRegions& added = numbers.pools.emplace_back();
        added.epoch = add_clock("epoch", pool.header * sizeof(float) + offsetof(PoolHeader, epoch),
                                ir::Type::integer);
        added.end = add_counter("the end of " + pool.name, offsetof(PoolHeader, end));
        added.count = add_counter("count(" + pool.name + ")", offsetof(PoolHeader, count));
        added.room = add_counter("the room in " + pool.name, offsetof(PoolHeader, room));
        added.status = add_column(pool.name, pool.status, ir::Type::integer);
        added.touched = add_column(pool.name, pool.touched, ir::Type::integer);
        added.first_field = static_cast<std::uint32_t>(regions.size());
        for (const Field& field : pool.fields)
            add_column(pool.name + "." + field.name, field.offset, ir::Type::number);
        for (std::size_t region = added.end; region < regions.size(); ++region)
            added.all.set(region % added.all.size());
    }
    return numbers;
}

} // namespace afterglow::vm::lower
