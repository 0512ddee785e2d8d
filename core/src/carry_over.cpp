#include "afterglow/core/carry_over.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace afterglow {
namespace {

bool same_bits(std::span<const float> a, std::span<const float> b) {
    return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

class Carrier {
public:
    Carrier(const State& old, State& fresh) : old_(old), fresh_(fresh) {
        for (const Pool& pool : old.layout().pools)
            slots_without_holes(old, pool, new_slots_.emplace_back());
    }

    void carry_arrays() {
        std::unordered_map<std::string_view, const Array*> by_name;
        for (const Array& array : old_.layout().arrays)
            by_name[array.name] = &array;
        for (const Array& array : fresh_.layout().arrays) {
            const Array* before = by_name[array.name];
            if (before == nullptr || before->rank != array.rank ||
                !same_bits(before->initial, array.initial) ||
                !same_target(before->refers_to, array.refers_to))
                continue;
            const std::span<float> values = fresh_.values(array);
            copy_overlap(old_.values(*before), before->width, values, array.width);
            if (array.refers_to)
                renumber(values, *before->refers_to, *array.refers_to);
        }
    }

    void carry_pool(const Pool& before, const Pool& pool) {
        const std::uint32_t count = std::min(old_.header(before).count, pool.capacity);
        for (std::uint32_t item = 0; item < count; ++item)
            fresh_.spawn(pool);
        for (const Field& field : pool.fields) {
            const Field* source = before.find_field(field.name);
            if (source == nullptr || !same_bits({&source->initial, 1}, {&field.initial, 1}) ||
                !same_target(source->refers_to, field.refers_to))
                continue;
            const std::span<float> values(fresh_.column(field) + first_slot, count);
            std::uint32_t item = 0;
            for (Slot slot = first_slot; item < count; ++slot) {
                if (old_.alive(before, slot))
                    values[item++] = old_.column(*source)[slot];
            }
            if (field.refers_to)
                renumber(values, *source->refers_to, *field.refers_to);
        }
    }

    void carry_header() {
        const std::vector<std::string>& before = old_.layout().scenes;
        const std::vector<std::string>& scenes = fresh_.layout().scenes;
        const auto renumbered = [&](std::uint32_t scene) -> std::optional<std::uint32_t> {
            if (before.empty())
                return scenes.empty() ? std::optional(0U) : std::nullopt;
            const auto found = std::ranges::find(scenes, before[scene]);
            if (found == scenes.end())
                return std::nullopt;
            return static_cast<std::uint32_t>(found - scenes.begin());
        };
        StateHeader& header = fresh_.header();
        header = old_.header();
        const auto scene = renumbered(header.scene);
        if (header.entering != 0)
            fresh_.request_scene(renumbered(header.entering - 1).value_or(0));
        else if (!scene)
            fresh_.request_scene(0);
        header.scene = scene.value_or(0);
        header.scene_value = static_cast<float>(header.scene);
    }

private:
    bool same_target(std::optional<std::uint32_t> before, std::optional<std::uint32_t> now) const {
        if (!before || !now)
            return before == now;
        return old_.layout().pools[*before].name == fresh_.layout().pools[*now].name;
    }

    void renumber(std::span<float> references, std::uint32_t before, std::uint32_t now) const {
        const PoolHeader& items = old_.header(old_.layout().pools[before]);
        const Slot end = first_slot + fresh_.layout().pools[now].capacity;
        for (float& reference : references) {
            const Slot slot = new_slots_[before][remembered_slot(reference, items)];
            reference = static_cast<float>(slot < end ? slot : stale_item);
        }
    }

    const State& old_;
    State& fresh_;
    std::vector<std::vector<Slot>> new_slots_; ///< For each old pool.
};

} // namespace

void copy_overlap(std::span<const float> from, std::uint32_t from_width, std::span<float> to,
                  std::uint32_t to_width) {
    while (!from.empty() && !to.empty()) {
        const std::size_t row = std::min<std::size_t>(from_width, from.size());
        std::copy_n(from.begin(), std::min<std::size_t>(row, to_width), to.begin());
        from = from.subspan(row);
        to = to.subspan(to_width);
    }
}

bool drops_names(const Layout& before, const Layout& after) {
    const auto names_of = [](const Layout& layout) {
        std::vector<std::string_view> names(layout.scenes.begin(), layout.scenes.end());
        for (const Array& array : layout.arrays) {
            if (!array.hidden)
                names.emplace_back(array.name);
        }
        for (const Pool& pool : layout.pools)
            names.emplace_back(pool.name);
        std::ranges::sort(names);
        return names;
    };
    return !std::ranges::includes(names_of(after), names_of(before));
}

State carry_over(const State& old, std::shared_ptr<const Layout> layout) {
    State fresh(std::move(layout), 0);
    Carrier carrier(old, fresh);
    carrier.carry_header();
    carrier.carry_arrays();
    for (const Pool& pool : fresh.layout().pools) {
        if (const Pool* before = old.layout().find_pool(pool.name))
            carrier.carry_pool(*before, pool);
    }
    fresh.rewritten();
    return fresh;
}

} // namespace afterglow
