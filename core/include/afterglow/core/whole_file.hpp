// Reads files as people save them, and writes them so that no failure loses the old contents.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

namespace afterglow {

/// Drops a byte-order mark and makes every line end in `\n` alone. Throws an Error that names
/// `file` for UTF-16. Other bytes stay as they are, so a comment may be in any encoding.
std::string clean_text(std::string bytes, std::string_view file);

/// All of a stream. Throws an Error that names `file` if it fails or is over `max_bytes`.
std::string read_stream(std::istream& stream, std::string_view file, std::size_t max_bytes);

/// A whole file that the user named. Throws an Error if it is unreadable or over `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes to a file, a pipe or a device that the user named. Throws an Error if it cannot.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes by temporary file, fsync and rename. Throws an Error, leaving the old file as it was.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

/// While one lives, any other for the same file waits, in this process or another.
class FileLock {
public:
    /// Makes the file if need be. Throws an Error if it cannot.
    explicit FileLock(const std::filesystem::path& path);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    int descriptor_;
};

} // namespace afterglow
