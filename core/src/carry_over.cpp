#include "afterglow/core/carry_over.hpp"

#include "afterglow/core/names.hpp"
#include "cells.hpp"

#include <algorithm>
#include <unordered_map>

namespace afterglow {
namespace {

class Carrier {
public:
    Carrier(const State& old, State& fresh) : old_(old), fresh_(fresh), values_(fresh) {
        for (const Pool& pool : old.layout().pools)
            slots_without_holes(old, pool, new_slots_.emplace_back());
    }

    void carry_arrays() {
        std::unordered_map<std::string_view, const Array*> by_name;
        for (const Array& array : old_.layout().arrays)
            by_name[array.name] = &array;
        for (const Array& array : fresh_.layout().arrays) {
            const Array* before = by_name[array.name];
            if (before == nullptr || !keeps_values(*before, array))
                continue;
            const std::span<float> values = fresh_.values(array);
            const std::span<const float> old_values = old_.values(*before);
            for_each_shared_cell(*before, array, [&](std::uint32_t x, std::uint32_t y) {
                values[y * array.width + x] =
                    translated(old_values[y * before->width + x], before->meaning_at(x));
            });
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
            if (source == nullptr ||
                !same_bits(translated(source->initial, source->meaning), field.initial) ||
                !same_target(source->refers_to, field.refers_to))
                continue;
            const std::span<float> values(fresh_.column(field) + first_slot, count);
            std::uint32_t item = 0;
            for (Slot slot = first_slot; item < count; ++slot)
                if (old_.alive(before, slot))
                    values[item++] = translated(old_.column(*source)[slot], source->meaning);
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
        header.scene_value = fresh_.layout().scene_value(header.scene);
    }

private:
    /// What an old cell's value is in the new state.
    float translated(float value, Meaning meaning) {
        if (!meaning.names && !in_string_range(value))
            return value;
        const std::optional<Name> name = name_of(old_, meaning, value);
        if (!name)
            return value;
        if (const std::optional<float> found = values_.find(*name))
            return *found;
        // The name is gone. Its number must not come to mean another.
        const NameList* list = fresh_.layout().find_names(name->kind);
        const auto number = static_cast<std::size_t>(value);
        return list != nullptr && number < list->names.size() && !list->names[number].empty()
                   ? -1
                   : value;
    }

    /// Whether an array keeps its values: it is saved, or its declaration has not been edited.
    bool keeps_values(const Array& before, const Array& array) {
        if (before.lifetime == Lifetime::save && array.lifetime == Lifetime::save)
            return true;
        if (before.rank != array.rank || before.initial.size() != array.initial.size() ||
            !same_target(before.refers_to, array.refers_to))
            return false;
        for (std::uint32_t index = 0; index < array.initial.size(); ++index) {
            const Meaning meaning = before.meaning_at(index % before.width);
            if (!same_bits(translated(before.initial[index], meaning), array.initial[index]))
                return false;
        }
        return true;
    }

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
    NameValues values_;
    std::vector<std::vector<Slot>> new_slots_; ///< For each old pool.
};

} // namespace

bool drops_names(const Layout& before, const Layout& after) {
    const auto names_of = [](const Layout& layout) {
        std::vector<std::string_view> names(layout.scenes.begin(), layout.scenes.end());
        for (const Array& array : layout.arrays)
            if (!array.hidden)
                names.emplace_back(array.name);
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
    for (const Pool& pool : fresh.layout().pools)
        if (const Pool* before = old.layout().find_pool(pool.name))
            carrier.carry_pool(*before, pool);
    fresh.rewritten();
    return fresh;
}

} // namespace afterglow
