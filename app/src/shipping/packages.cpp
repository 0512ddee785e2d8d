#include "shipping/packages.hpp"

#include "afterglow/core/whole_file.hpp"
#include "afterglow/platform/files.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

namespace afterglow::app {
namespace {

namespace fs = std::filesystem;

/// What `dpkg-query` prints, or nothing on a system that lacks it.
std::istringstream ask_dpkg(std::vector<std::string> words) {
    constexpr std::size_t max_bytes = 16 << 20;
    words.insert(words.begin(), "dpkg-query");
    const platform::TemporaryFolder scratch;
    try {
        platform::ChildProgram(std::move(words), scratch.path() / "answer").finish();
    } catch (const std::system_error&) {
        return {};
    }
    return std::istringstream(read_file(scratch.path() / "answer", max_bytes));
}

/// A package may list a file under /lib or under /usr/lib, which are one folder.
std::string without_usr(const std::string& path) {
    return path.starts_with("/usr/") ? path.substr(4) : path;
}

/// Ubuntu's descendants take these libraries from Ubuntu, and Debian's others from Debian.
bool descends_from_ubuntu() {
    std::ifstream release("/etc/os-release");
    for (std::string line; std::getline(release, line);)
        if (line.starts_with("ID") && line.find("ubuntu") != std::string::npos)
            return true;
    return false;
}

} // namespace

std::string Package::source_address() const {
    return descends_from_ubuntu() ? fmt::format("https://launchpad.net/ubuntu/+source/{}/{}",
                                                source_name, source_version)
                                  : fmt::format("https://snapshot.debian.org/package/{}/{}/",
                                                source_name, source_version);
}

std::map<fs::path, Package> packages_of(const std::vector<fs::path>& files) {
    std::vector<std::string> search = {"--search", "--"};
    for (const fs::path& file : files)
        search.push_back("*" + without_usr(fs::canonical(file).string()));

    // Each line is like `libopenal1:amd64: /usr/lib/x86_64-linux-gnu/libopenal.so.1.19.1`.
    std::map<std::string, std::string> owners;
    std::vector<std::string> show = {
        "--show", "--showformat",
        "${binary:Package} ${Package} ${Version} ${source:Package} ${source:Version}\n", "--"};
    std::istringstream found = ask_dpkg(std::move(search));
    for (std::string line; std::getline(found, line);) {
        if (const std::size_t colon = line.find(": /"); colon != std::string::npos) {
            owners[without_usr(line.substr(colon + 2))] = line.substr(0, colon);
            show.push_back(line.substr(0, colon));
        }
    }

    std::map<std::string, Package> by_owner;
    std::istringstream shown = ask_dpkg(std::move(show));
    std::string owner;
    for (Package package; shown >> owner >> package.name >> package.version >>
                          package.source_name >> package.source_version;)
        by_owner[owner] = package;

    std::map<fs::path, Package> packages;
    for (const fs::path& file : files)
        if (const auto known = by_owner.find(owners[without_usr(fs::canonical(file).string())]);
            known != by_owner.end())
            packages[file] = known->second;
    return packages;
}

} // namespace afterglow::app
