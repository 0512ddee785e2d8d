// A new, empty folder among the temporary files, which is removed with its owner.
#pragma once

#include <filesystem>

namespace afterglow {

class TemporaryFolder {
public:
    /// Throws an Error if it cannot be made.
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace afterglow
