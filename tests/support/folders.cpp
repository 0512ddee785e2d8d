#include "support/folders.hpp"

#include <fstream>

namespace afterglow::test {

std::filesystem::path source_folder() {
    return AFTERGLOW_SOURCE_FOLDER;
}

std::filesystem::path build_folder() {
    return AFTERGLOW_BUILD_FOLDER;
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view bytes) const {
    std::filesystem::path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

} // namespace afterglow::test
