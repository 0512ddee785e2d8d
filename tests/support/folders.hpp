// Where tests find the project's files, and a folder of their own to write in.
#pragma once

#include "afterglow/platform/files.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace afterglow::test {

std::filesystem::path source_folder();
std::filesystem::path build_folder();

class ScratchFolder : public platform::TemporaryFolder {
public:
    std::filesystem::path operator/(std::string_view name) const { return path() / name; }
    /// Writes a file, and the folders above it. Returns its path.
    std::filesystem::path write(std::string_view name, std::string_view bytes) const;
};

} // namespace afterglow::test
