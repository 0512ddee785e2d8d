#include "afterglow/core/saved_values.hpp"

#include "afterglow/core/tiny_numbers.hpp"
#include "cells.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow {
namespace {

/// One cell of a SavedArray.
struct SavedCell {
    float number = 0;
    const Name* name = nullptr;

    SavedCell(const SavedArray& array, std::uint32_t x, std::uint32_t y) {
        const std::uint32_t index = y * array.width + x;
        if (const auto found = array.names.find(index); found != array.names.end())
            name = &found->second;
        else if (index < array.cells.size())
            number = array.cells[index];
    }

    bool operator==(const SavedCell& other) const {
        if (name != nullptr && other.name != nullptr)
            return *name == *other.name;
        return name == other.name && same_bits(number, other.number);
    }

    void copy_to(SavedArray& array, std::uint32_t x, std::uint32_t y) const {
        const std::uint32_t index = y * array.width + x;
        array.cells.resize(std::max<std::size_t>(array.cells.size(), index + 1));
        array.cells[index] = number;
        if (name != nullptr)
            array.names[index] = *name;
        else
            array.names.erase(index);
    }
};

void copy_shared_cells(const SavedArray& from, SavedArray& to) {
    for_each_shared_cell(
        from, to,
        [&](std::uint32_t x, std::uint32_t y) { SavedCell(from, x, y).copy_to(to, x, y); });
}

/// The literal that had this bare number in version 1.
float numbered_literal(float number, const Layout& layout) {
    const bool is_literal = number > 0 && number < static_cast<float>(layout.literals.size()) &&
                            number == std::floor(number) &&
                            !layout.literals[static_cast<std::size_t>(number)].empty();
    return is_literal ? string_value(static_cast<std::uint32_t>(number)) : number;
}

} // namespace

SavedValues saved_values_of(const State& state) {
    SavedValues saved;
    for (const Array& array : state.layout().arrays) {
        if (array.lifetime != Lifetime::save)
            continue;
        const std::span<const float> values = state.values(array);
        SavedArray& stored =
            saved[array.name] = {.width = array.width,
                                 .height = array.height,
                                 .cells = {values.begin(), values.end()},
                                 .numbers_strings = state.layout().numbers_strings};
        const bool has_names = array.meaning.names || !array.column_meanings.empty();
        for (std::uint32_t index = 0; index < values.size(); ++index) {
            if (!has_names && !in_string_range(values[index]))
                continue;
            if (auto name = name_of(state, array.meaning_at(index % array.width), values[index])) {
                stored.names.emplace_hint(stored.names.end(), index, std::move(*name));
                stored.cells[index] = 0;
            }
        }
    }
    return saved;
}

bool apply_saved(const SavedValues& saved, State& state, const Layout* known) {
    NameValues named(state);
    bool changed = false;
    for (const Array& array : state.layout().arrays) {
        const auto found = array.lifetime == Lifetime::save ? saved.find(array.name) : saved.end();
        if (found == saved.end())
            continue;
        const SavedArray& stored = found->second;
        const Array* kept = known != nullptr ? known->find_array(array.name) : nullptr;
        for_each_shared_cell(stored, array, [&](std::uint32_t x, std::uint32_t y) {
            if (kept != nullptr && kept->lifetime == Lifetime::save && x < kept->width &&
                y < kept->height)
                return;
            const SavedCell cell(stored, x, y);
            float& target = state.values(array)[y * array.width + x];
            const float before = target;
            if (cell.name != nullptr)
                target = named.find(*cell.name).value_or(target);
            else if (stored.numbers_strings && array.meaning_at(x).only_strings)
                target = numbered_literal(flush_tiny(cell.number), state.layout());
            else
                target = flush_tiny(cell.number);
            changed = changed || !same_bits(target, before);
        });
    }
    return changed;
}

bool add_missing(SavedValues& saved, const SavedValues& more) {
    bool changed = false;
    for (const auto& [name, array] : more) {
        const auto [entry, added] = saved.try_emplace(name, array);
        SavedArray& stored = entry->second;
        changed = changed || added;
        if (stored.width >= array.width && stored.height >= array.height)
            continue;
        SavedArray grown{.width = std::max(stored.width, array.width),
                         .height = std::max(stored.height, array.height),
                         .numbers_strings = stored.numbers_strings};
        // A wide grid that was edited into a tall one may need too many cells to hold both. Then
        // the new shape wins.
        if (std::uint64_t{grown.width} * grown.height > max_state_cells) {
            grown.width = array.width;
            grown.height = array.height;
        }
        copy_shared_cells(array, grown);
        copy_shared_cells(stored, grown);
        stored = std::move(grown);
        changed = true;
    }
    return changed;
}

bool apply_changes(SavedValues& saved, const SavedValues& before, const SavedValues& after) {
    bool changed = false;
    for (const auto& entry : after) {
        const SavedArray& now = entry.second;
        const auto earlier = before.find(entry.first);
        if (earlier == before.end())
            continue;
        SavedArray& stored = saved.at(entry.first);
        for_each_shared_cell(earlier->second, now, [&](std::uint32_t x, std::uint32_t y) {
            const SavedCell cell(now, x, y);
            if (cell == SavedCell(earlier->second, x, y) || x >= stored.width ||
                y >= stored.height || cell == SavedCell(stored, x, y))
                return;
            cell.copy_to(stored, x, y);
            stored.numbers_strings = stored.numbers_strings || now.numbers_strings;
            changed = true;
        });
        // This run has turned the array's version-1 string numbers into strings.
        if (earlier->second.numbers_strings && !now.numbers_strings && stored.numbers_strings) {
            stored.numbers_strings = false;
            changed = true;
        }
    }
    return changed;
}

} // namespace afterglow
