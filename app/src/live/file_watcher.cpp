#include "afterglow/app/live/file_watcher.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <utility>

namespace afterglow::app {

FileWatcher::FileWatcher(std::shared_ptr<const GameFiles> files) : files_(std::move(files)) {}

FileWatcher::Stamp FileWatcher::stamp_of(const std::filesystem::path& path) {
    std::error_code missing;
    const Stamp stamp{std::filesystem::last_write_time(path, missing),
                      std::filesystem::file_size(path, missing)};
    return missing ? Stamp{} : stamp;
}

void FileWatcher::watch_new_files(Clock::time_point reading_began) {
    // A file's time comes from a coarser clock, which lags by up to a tick of the kernel's.
    constexpr std::chrono::milliseconds lag(10);
    if (files_->folder().empty())
        return;
    for (const std::string& name : files_->requested()) {
        if (watched_.contains(name))
            continue;
        const std::filesystem::path path = files_->folder() / name;
        const Stamp stamp = stamp_of(path);
        const bool may_be_newer = stamp.size > 0 && stamp.time > reading_began - lag;
        watched_[name] = {path, may_be_newer ? Stamp{} : stamp, stamp};
    }
}

std::optional<FileChange> FileWatcher::poll() {
    bool settled = true;
    bool changed = false;
    for (auto& [name, file] : watched_) {
        const Stamp stamp = stamp_of(file.path);
        if (std::exchange(file.seen, stamp) != stamp) {
            file.seen_since = Clock::now();
            settled = false;
        }
        if (stamp != file.reported) {
            changed = true;
            settled = settled &&
                      (stamp.size > 0 || Clock::now() > file.seen_since + std::chrono::seconds(1));
        }
    }
    if (!changed || !settled)
        return std::nullopt;

    constexpr std::size_t longest_kept = 4 << 20;
    FileChange change{Clock::time_point::min(), true};
    for (auto& [name, file] : watched_) {
        if (std::exchange(file.reported, file.seen) == file.seen)
            continue;
        const std::string before = std::exchange(file.text, {});
        try {
            file.text = files_->read(name, longest_kept);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the reload reports what matters.
        }
        change.saved_at =
            std::max(change.saved_at, file.seen.size > 0 ? file.seen.time : Clock::now());
        change.only_appended =
            change.only_appended && !before.empty() && file.text.starts_with(before);
    }
    return change;
}

} // namespace afterglow::app
