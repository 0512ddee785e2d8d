// Where tests find the project's files, and a folder of their own to write in.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace afterglow::test {

std::filesystem::path source_folder();
std::filesystem::path build_folder();

/// A new, empty folder that is removed with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    /// Writes a file, and the folders above it. Returns its path.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

} // namespace afterglow::test
