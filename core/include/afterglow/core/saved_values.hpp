// The values of a game's `save` names, apart from any layout. A run may know fewer names or smaller
// arrays than its save holds, and another run may write the same save, so all here goes cell by
// cell, and never drops or overwrites a cell that this run has not changed.
#pragma once

#include "afterglow/core/names.hpp"

#include <map>
#include <string>

namespace afterglow {

struct SavedArray {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::vector<float> cells;            ///< Row by row. Those that it lacks are 0.
    std::map<std::uint32_t, Name> names; ///< By index: what these cells hold in place of a number.
    /// As version 1 saved them, its strings are the bare numbers of the script's literals.
    bool numbers_strings = false;
};

using SavedValues = std::map<std::string, SavedArray, std::less<>>;

/// The state's `save` names.
SavedValues saved_values_of(const State& state);

/// Copies `saved` into the state's `save` names. After a reload, `known` is the earlier layout,
/// whose saved cells have carried over and are skipped. A cell whose scene or asset the game lacks
/// is left as it is. Returns whether any changed.
bool apply_saved(const SavedValues& saved, State& state, const Layout* known = nullptr);

/// Adds the names and cells that `saved` lacks. Returns whether that changed it.
bool add_missing(SavedValues& saved, const SavedValues& more);

/// Makes in `saved` each change that leads from `before` to `after`. It must have all their cells,
/// and what `before` lacks is no change. Returns whether that changed it.
bool apply_changes(SavedValues& saved, const SavedValues& before, const SavedValues& after);

} // namespace afterglow
