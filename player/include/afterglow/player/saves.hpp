// A game's `save` values during a run. Only the cells that its ticks changed count as changes, so
// storing them keeps what another run of the game stored meanwhile, and what this version of the
// game has no place for. For example, if one run raises `best` while another changes `volume`, the
// save ends up with both, whichever of them writes last.
#pragma once

#include "afterglow/core/saved_values.hpp"

#include <memory>

namespace afterglow::player {

/// Where one game's save is kept between runs.
class SaveStorage {
public:
    virtual ~SaveStorage() = default;
    /// Called once, before any write. Empty if there is no save.
    virtual SavedValues read() = 0;
    /// Merges the changes from `before` to `after` into the save as it is by then, and adds what it
    /// lacks of `after`. Does not wait for that, and reports its own failures.
    virtual void write(const SavedValues& before, const SavedValues& after) = 0;
};

class Saves {
public:
    explicit Saves(std::unique_ptr<SaveStorage> storage);

    /// The save as this run found it, with this run's changes.
    const SavedValues& values() const { return values_; }

    /// Counts changes from this state on. Call it whenever something other than play has set the
    /// saved cells: a start, a reload or a rewind.
    void start_from(const State& state);
    /// Hands what has changed since to the storage.
    void update(const State& state);

private:
    /// Returns whether the state's saved cells differed from `cached_cells_`.
    bool refresh_cached_cells(const State& state);

    std::unique_ptr<SaveStorage> storage_;
    SavedValues values_;
    SavedValues stored_;   ///< `values_` without the changes that the storage has yet to get.
    SavedValues baseline_; ///< The state's values when changes were last counted.
    std::vector<float> cached_cells_; ///< The same as bare floats, quick to compare each tick.
    bool has_additions_ = false;      ///< `start_from` changed `values_`.
};

} // namespace afterglow::player
