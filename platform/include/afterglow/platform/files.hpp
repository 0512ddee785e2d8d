// Writing files so that no failure loses what was there, and the folders that they go in.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace afterglow::platform {

/// Writes to a file, a pipe or a device that the user named. Throws an Error if it cannot.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes by temporary file, fsync and rename. Throws an Error, leaving the old file as it was.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// An exclusive lock. The constructor waits while this or another process has the file locked.
class FileLock {
public:
    /// Makes the file if need be. Throws an Error if it cannot.
    explicit FileLock(const std::filesystem::path& path);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    std::intptr_t handle_;
};

/// A new, empty folder among the temporary files, which is removed with its owner.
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

/// Afterglow's own folders among the user's data and settings. They may not exist yet.
std::filesystem::path user_data_folder();
std::filesystem::path user_settings_folder();

} // namespace afterglow::platform
