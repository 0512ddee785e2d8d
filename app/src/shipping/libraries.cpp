#include "shipping/libraries.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/platform/modules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace afterglow::app {
namespace {

namespace fs = std::filesystem;

bool begins_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(
        prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Its parts belong with the system's own loader.
bool is_c_library(std::string_view name) {
    return begins_with_any(name, {"ld-linux", "libc.so", "libm.so", "libmvec.so", "libdl.so",
                                  "libpthread.so", "librt.so", "libresolv.so"});
}

/// Drivers bring these along and load them into the game's process, where an older copy of ours
/// would break them.
bool comes_with_drivers(std::string_view name) {
    return begins_with_any(name, {"libstdc++.", "libgcc_s.", "libX", "libxcb", "libwayland",
                                  "libffi.", "libz.", "libzstd.", "libGL", "libEGL.", "libOpenGL.",
                                  "libvulkan.", "libasound."});
}

/// A symbol version such as `GLIBC_2.34`.
struct SymbolVersion {
    std::string family;
    std::vector<int> numbers; ///< Empty for one such as `GLIBC_PRIVATE`.

    explicit SymbolVersion(std::string name) {
        if (name == "GLIBC_ABI_DT_RELR")
            name = "GLIBC_2.36"; // The release that brought this form of relocation.
        family = name.substr(0, name.rfind('_'));
        std::ranges::replace(name, '.', ' ');
        std::istringstream parts(name.substr(name.rfind('_') + 1));
        for (int number = 0; parts >> number;)
            numbers.push_back(number);
    }
};

/// The highest version of each family. A library that has it has all of the lower ones.
class HighestVersions {
public:
    void add(const std::set<std::string>& names) {
        for (const std::string& name : names)
            if (const SymbolVersion version(name); !version.numbers.empty())
                highest_[version.family] = std::max(highest_[version.family], version.numbers);
    }

    /// As in "CXXABI_1.3.13, GLIBCXX_3.4.30".
    std::string names() const {
        std::vector<std::string> names;
        names.reserve(highest_.size());
        for (const auto& [family, numbers] : highest_)
            names.push_back(fmt::format("{}_{}", family, fmt::join(numbers, ".")));
        return fmt::format("{}", fmt::join(names, ", "));
    }

    /// As in "2.34", or empty.
    std::string number_of(const std::string& family) const {
        const auto found = highest_.find(family);
        return found == highest_.end() ? "" : fmt::format("{}", fmt::join(found->second, "."));
    }

private:
    std::map<std::string, std::vector<int>> highest_;
};

} // namespace

Libraries find_libraries(std::vector<fs::path> files) {
    const std::vector<fs::path> loaded = platform::loaded_libraries();
    Libraries libraries;
    while (!files.empty()) {
        const fs::path file = std::move(files.back());
        files.pop_back();
        for (const auto& [name, versions] : read_elf_needs(file)) {
            if (is_c_library(name) || comes_with_drivers(name)) {
                libraries.from_system[name].insert(versions.begin(), versions.end());
                continue;
            }
            if (name.starts_with("libsndio.")) {
                libraries.sndio = name;
                continue;
            }
            const auto found = std::ranges::find(loaded, fs::path(name), &fs::path::filename);
            if (found == loaded.end())
                throw Error(fmt::format("cannot find `{}`, which `{}` needs", name, file.string()));
            if (std::ranges::find(libraries.bundled, *found) == libraries.bundled.end()) {
                libraries.bundled.push_back(*found);
                files.push_back(*found);
            }
        }
    }
    std::ranges::sort(libraries.bundled, {}, &fs::path::filename);
    return libraries;
}

std::string describe_system_needs(const ElfNeeds& needs) {
    HighestVersions of_c_library;
    std::vector<std::string> others;
    for (const auto& [name, versions] : needs) {
        if (is_c_library(name)) {
            of_c_library.add(versions);
            continue;
        }
        HighestVersions highest;
        highest.add(versions);
        const std::string names = highest.names();
        others.push_back(names.empty() ? name : fmt::format("{} ({})", name, names));
    }
    std::string lines;
    if (const std::string number = of_c_library.number_of("GLIBC"); !number.empty())
        lines += fmt::format("oldest C library: glibc {}\n", number);
    if (!others.empty())
        lines += fmt::format("also from the system: {}\n", fmt::join(others, ", "));
    return lines;
}

} // namespace afterglow::app
