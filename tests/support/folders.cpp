#include "support/folders.hpp"

#include <cstdlib>
#include <fstream>
#include <stdexcept>

namespace afterglow::test {

std::filesystem::path source_folder() {
    return AFTERGLOW_SOURCE_FOLDER;
}

std::filesystem::path build_folder() {
    return AFTERGLOW_BUILD_FOLDER;
}

ScratchFolder::ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "afterglow-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw std::runtime_error("cannot make " + pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view bytes) const {
    std::filesystem::path file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

} // namespace afterglow::test
