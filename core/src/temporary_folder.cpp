#include "afterglow/core/temporary_folder.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <cstdlib>

namespace afterglow {

TemporaryFolder::TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "afterglow-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw Error("cannot make the temporary folder `" + pattern + "`");
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace afterglow
