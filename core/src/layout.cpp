#include "afterglow/core/layout.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/state.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow {
namespace {

constexpr std::uint32_t lanes = 8;

std::uint64_t whole_lanes(std::uint64_t cells) {
    return (cells + lanes - 1) / lanes * lanes;
}

template <typename Named>
const Named* find_named(const std::vector<Named>& all, std::string_view name) {
    const auto found = std::ranges::find(all, name, &Named::name);
    return found == all.end() ? nullptr : &*found;
}

} // namespace

const Field* Pool::find_field(std::string_view field_name) const {
    return find_named(fields, field_name);
}

Meaning Array::meaning_at(std::uint32_t x) const {
    const auto found = column_meanings.find(x);
    return found == column_meanings.end() ? meaning : found->second;
}

const NameList* Layout::find_names(std::string_view kind) const {
    const auto found = std::ranges::find(name_lists, kind, &NameList::kind);
    return found == name_lists.end() ? nullptr : &*found;
}

float Layout::scene_value(std::uint32_t scene) const {
    return scene < scene_values.size() ? scene_values[scene] : static_cast<float>(scene);
}

const Array* Layout::find_array(std::string_view name) const {
    return find_named(arrays, name);
}

const Pool* Layout::find_pool(std::string_view name) const {
    return find_named(pools, name);
}

void Layout::place() {
    std::uint64_t next = first_variable_cell;
    const auto take = [&](std::uint64_t cells, const std::string& name) {
        if (cells >= lanes)
            next = whole_lanes(next);
        if (cells > max_state_cells || next + cells > max_state_cells)
            throw Error(fmt::format("`{}` takes the game's state over the limit of {} cells", name,
                                    max_state_cells),
                        "make an array or a pool smaller");
        next += cells;
        return static_cast<std::uint32_t>(next - cells);
    };

    for (Array& array : arrays)
        if (array.rank == 0)
            array.offset = take(1, array.name);
    next += next % 2; // Pool headers are aligned to eight bytes.
    for (Pool& pool : pools)
        pool.header = take(sizeof(PoolHeader) / sizeof(float), pool.name);
    for (Array& array : arrays)
        if (array.rank > 0)
            array.offset = take(std::uint64_t{array.width} * array.height, array.name);
    for (Pool& pool : pools) {
        if (pool.capacity > max_pool_capacity) {
            throw Error(fmt::format("`{}` is over the limit of {} items in a pool", pool.name,
                                    max_pool_capacity));
        }
        const std::uint32_t holes = pool.capacity / (hole_share - 1);
        pool.slots = whole_lanes(first_slot + pool.capacity + holes + lanes);
        pool.status = take(pool.slots, pool.name);
        for (Field& field : pool.fields)
            field.offset = take(pool.slots, pool.name);
    }
    next = whole_lanes(next) + lanes;
    cell_count = static_cast<std::uint32_t>(next);

    for (Pool& pool : pools) {
        pool.touched = static_cast<std::uint32_t>(next);
        next += whole_lanes((pool.slots >> touched_shift) / sizeof(float) + 1);
    }
    total_cells = static_cast<std::uint32_t>(next);
}

} // namespace afterglow
