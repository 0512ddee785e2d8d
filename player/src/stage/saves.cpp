#include "afterglow/player/saves.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace afterglow::player {

Saves::Saves(std::unique_ptr<SaveStorage> storage)
    : storage_(std::move(storage)), values_(storage_->read()), handed_over_(values_) {}

bool Saves::note_cells(const State& state) {
    bool changed = false;
    std::size_t next = 0;
    for (const Array& array : state.layout().arrays) {
        if (array.lifetime != Lifetime::save)
            continue;
        const std::span<const float> cells = state.values(array);
        seen_cells_.resize(std::max(seen_cells_.size(), next + cells.size()));
        if (std::memcmp(&seen_cells_[next], cells.data(), cells.size_bytes()) != 0) {
            std::ranges::copy(cells, &seen_cells_[next]);
            changed = true;
        }
        next += cells.size();
    }
    return changed;
}

void Saves::start_from(const State& state) {
    note_cells(state);
    seen_ = saved_values_of(state);
    // What version 1 saved as numbers is now in the state, which can name it.
    SavedValues numbered = values_;
    std::erase_if(numbered, [](const auto& entry) { return !entry.second.numbers_strings; });
    add_missing(handed_over_, seen_);
    has_news_ = add_missing(values_, seen_) || has_news_;
    has_news_ = apply_changes(values_, numbered, seen_) || has_news_;
}

void Saves::update(const State& state) {
    if (!note_cells(state) && !has_news_)
        return;
    has_news_ = false;
    const SavedValues before = std::exchange(seen_, saved_values_of(state));
    apply_changes(values_, before, seen_);
    storage_->write(handed_over_, values_);
    handed_over_ = values_;
}

} // namespace afterglow::player
