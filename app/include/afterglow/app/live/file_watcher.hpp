// Notices that a game's files have been saved. It asks for their times and sizes, which works the
// same for every way of saving and on every file system, and a game has few files.
#pragma once

#include "afterglow/core/game_files.hpp"

#include <optional>

namespace afterglow::app {

struct FileChange {
    std::filesystem::file_time_type saved_at;
    bool only_appended = false; ///< As by the second step of an editor that writes in two.
};

class FileWatcher {
public:
    using Clock = std::filesystem::file_time_type::clock;

    /// Watches every file that has been or will be asked of `files`.
    explicit FileWatcher(std::shared_ptr<const GameFiles> files);

    /// Call after reading files, with a time from before that began.
    void watch_new_files(Clock::time_point reading_began);
    /// A change is reported once the file is the same in two calls in a row. A file that is missing
    /// or empty is given a second, since that is how most saves begin.
    std::optional<FileChange> poll();

private:
    struct Stamp {
        Clock::time_point time;
        std::uintmax_t size = 0; ///< 0 if it is missing.
        bool operator==(const Stamp&) const = default;
    };
    struct Watched {
        std::filesystem::path path;
        Stamp reported;
        Stamp seen;
        Clock::time_point seen_since;
        std::string text; ///< Of a small file, as last reported.
    };
    static Stamp stamp_of(const std::filesystem::path& path);

    std::shared_ptr<const GameFiles> files_;
    std::map<std::string, Watched> watched_;
};

} // namespace afterglow::app
