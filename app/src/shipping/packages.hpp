// The packages from which files on this machine come, on Debian and its descendants.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace afterglow::app {

struct Package {
    std::string name;
    std::string version;
    std::string source_name;
    std::string source_version;

    /// Where anyone can get exactly this source: the distribution's archive of all its versions.
    std::string source_address() const;
};

/// A file that is in no package has no entry.
std::map<std::filesystem::path, Package>
packages_of(const std::vector<std::filesystem::path>& files);

} // namespace afterglow::app
