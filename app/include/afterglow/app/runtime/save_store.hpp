// A game's `save` values on disk. There are two copies, each replaced whole and one after the
// other, so that a kill, a full disk or damage to one always leaves a good save.
//
// A run writes only the cells that its ticks changed, into the save as it is on disk by then. So it
// keeps what another run of the game wrote meanwhile, and what its own version has no place for.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/saved_values.hpp"

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

namespace afterglow::app {

/// The name of the folder that holds the data of the game with this id. Any id gives a plain name,
/// and two ids never give the same.
std::string data_folder_name(std::string_view id);

class SaveStore {
public:
    /// Reads the save in `folder`, if any. `warn` may be called on another thread.
    SaveStore(std::filesystem::path folder, std::function<void(const Error&)> warn);
    /// Waits for the last change to reach the disk.
    ~SaveStore();
    SaveStore(const SaveStore&) = delete;
    SaveStore& operator=(const SaveStore&) = delete;

    const std::filesystem::path& folder() const { return folder_; }
    /// The save as this run found it, with this run's changes.
    const SavedValues& values() const { return values_; }

    /// Counts changes from this state on. Call it whenever something other than play has set the
    /// saved cells: a start, a reload or a rewind.
    void start_from(const State& state);
    /// Has what changed since written, and does not wait for that.
    void update(const State& state);

private:
    /// The first good copy, or an empty save. Sets damaged copies aside.
    SavedValues read_copies();
    std::optional<SavedValues> read_copy(const std::filesystem::path& file);
    /// Merges the changes from `before` to `after` into the save on disk. Throws an Error.
    void write_changes(const SavedValues& before, const SavedValues& after);
    void keep_as_previous(const SavedValues& found) const;
    void keep_writing(const std::stop_token& stop);
    /// Returns whether the state's saved cells are other than at the last call.
    bool note_cells(const State& state);

    std::filesystem::path folder_;
    std::function<void(const Error&)> warn_;
    SavedValues seen_;              ///< The state's, at the last call.
    std::vector<float> seen_cells_; ///< The same, as it is quickest to compare.
    bool has_news_ = false;         ///< `start_from` added to the values.

    // Only the writer uses these, once it has begun.
    bool writable_ = true;       ///< Not if there is a save that this run cannot read or set aside.
    bool needs_mending_ = false; ///< The first copy was missing or damaged.
    bool has_kept_previous_ = false;

    std::mutex mutex_; ///< For writing `values_`, and for all below.
    SavedValues values_;
    SavedValues written_; ///< `values_` without the changes that are yet to be written.
    bool is_unwritten_ = false;
    std::condition_variable_any changed_;
    std::jthread writer_;
};

} // namespace afterglow::app
