// A game's `save` values on disk. There are two copies, each replaced whole and one after the
// other, so that a kill, a full disk or damage to one always leaves a good save.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/player/saves.hpp"

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

namespace afterglow::desktop {

/// The name of the folder that holds the data of the game with this id. Any id gives a plain name,
/// and two ids never give the same.
std::string data_folder_name(std::string_view id);

/// Writes on a thread of its own. Its destructor waits for the last change to reach the disk.
class SaveFolder final : public player::SaveStorage {
public:
    /// `warn` may be called on that thread.
    SaveFolder(std::filesystem::path folder, std::function<void(const Error&)> warn);

    SavedValues read() override;
    void write(const SavedValues& before, const SavedValues& after) override;

private:
    /// The first good copy, or an empty save. Sets damaged copies aside.
    SavedValues read_copies();
    std::optional<SavedValues> read_copy(const std::filesystem::path& file);
    /// Merges the changes from `before` to `after` into the save on disk. Throws an Error.
    void write_changes(const SavedValues& before, const SavedValues& after);
    /// Makes `found` the newest of the previous saves, and drops the oldest.
    void rotate_previous(const SavedValues& found) const;
    void run_writer(const std::stop_token& stop);

    std::filesystem::path folder_;
    std::function<void(const Error&)> warn_;

    // Only the writer uses these, once it has begun.
    bool writable_ = true;      ///< Not if there is a save that this run cannot read or set aside.
    bool needs_repair_ = false; ///< The first copy was missing or damaged.
    bool has_kept_previous_ = false;

    std::mutex mutex_; ///< For all below.
    SavedValues wanted_;
    SavedValues written_; ///< `wanted_` without the changes that are yet to be written.
    bool is_unwritten_ = false;
    std::condition_variable_any changed_;
    std::jthread writer_;
};

} // namespace afterglow::desktop
