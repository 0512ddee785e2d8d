#include "afterglow/player/saves.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace afterglow::player {

Saves::Saves(std::unique_ptr<SaveStorage> storage)
    : storage_(std::move(storage)), values_(storage_->read()), stored_(values_) {}

bool Saves::refresh_cached_cells(const State& state) {
    bool changed = false;
    std::size_t next = 0;
    for (const Array& array : state.layout().arrays) {
        if (array.lifetime != Lifetime::save)
            continue;
        const std::span<const float> cells = state.values(array);
        cached_cells_.resize(std::max(cached_cells_.size(), next + cells.size()));
        if (std::memcmp(&cached_cells_[next], cells.data(), cells.size_bytes()) != 0) {
            std::ranges::copy(cells, &cached_cells_[next]);
            changed = true;
        }
        next += cells.size();
    }
    return changed;
}

void Saves::start_from(const State& state) {
    refresh_cached_cells(state);
    baseline_ = saved_values_of(state);
    // A version 1 save has strings as bare numbers. Loading turned them into strings in the state,
    // and that counts as a change, so that the save is rewritten in today's form.
    SavedValues numbered = values_;
    std::erase_if(numbered, [](const auto& entry) { return !entry.second.numbers_strings; });
    add_missing(stored_, baseline_);
    has_additions_ = add_missing(values_, baseline_) || has_additions_;
    has_additions_ = apply_changes(values_, numbered, baseline_) || has_additions_;
}

void Saves::update(const State& state) {
    if (!refresh_cached_cells(state) && !has_additions_)
        return;
    has_additions_ = false;
    const SavedValues before = std::exchange(baseline_, saved_values_of(state));
    apply_changes(values_, before, baseline_);
    storage_->write(stored_, values_);
    stored_ = values_;
}

} // namespace afterglow::player
