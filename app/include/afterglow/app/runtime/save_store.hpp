// A game's `save` values on disk. There are two copies, each replaced whole and one after the
// other, so that a kill, a full disk or damage to one always leaves a good save.
#pragma once

#include "afterglow/core/saved_values.hpp"

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

namespace afterglow::app {

/// The name of the folder that holds the data of the game with this title. Any title gives a plain
/// name, and two titles never give the same.
std::string data_folder_name(std::string_view title);

class SaveStore {
public:
    /// Reads the save in `folder`, if any. `warn` may be called on another thread.
    SaveStore(std::filesystem::path folder, std::function<void(const Error&)> warn);
    /// Waits for the last change to reach the disk.
    ~SaveStore();
    SaveStore(const SaveStore&) = delete;
    SaveStore& operator=(const SaveStore&) = delete;

    /// With those of names that the game no longer has, which stay in the file.
    const SavedValues& values() const { return values_; }
    /// If the state's saved values have changed, has them written, and does not wait for that.
    void update(const State& state);

private:
    bool read_copy(const std::filesystem::path& file);
    bool write_copies(const SavedValues& values);
    void keep_writing(const std::stop_token& stop);

    std::filesystem::path folder_;
    std::function<void(const Error&)> warn_;
    SavedValues values_;
    bool writable_ = true; ///< Not if there is a save that this run cannot read or set aside.
    bool failing_ = false; ///< The writer's own.

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::optional<SavedValues> unwritten_;
    std::jthread writer_;
};

} // namespace afterglow::app
