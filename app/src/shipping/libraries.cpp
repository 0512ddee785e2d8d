// The shared libraries of a shipped game, and the licences that go with them.
#include "afterglow/app/shipping/shipment.hpp"

#include "afterglow/app/runtime/terminal.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/platform/files.hpp"
#include "afterglow/platform/modules.hpp"
#include "afterglow/platform/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace afterglow::embedded {
std::string_view compiled_in_licenses();
}

namespace afterglow::app {
namespace {

namespace fs = std::filesystem;
using Prefixes = std::initializer_list<std::string_view>;

constexpr std::size_t max_license_bytes = 16 << 20;

bool is_among(const fs::path& library, Prefixes prefixes) {
    const std::string name = library.filename().string();
    return std::ranges::any_of(prefixes,
                               [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// The C library belongs with the system's own loader, and a plugin is no library.
bool is_left_out(const fs::path& library) {
    return is_among(library, {"ld-linux", "libc.so", "libm.so", "libmvec.so", "libdl.so",
                              "libpthread.so", "librt.so", "libresolv.so", "afterglow-render-"});
}

/// Graphics and sound drivers load these too, and may need later ones than ours. So the program's
/// search path has the system's folders before the folder of these.
bool is_shared_with_drivers(const fs::path& library) {
    return is_among(library, {"libstdc++.", "libgcc_s.", "libX", "libxcb", "libwayland", "libffi.",
                              "libz.", "libasound.", "libbsd.", "libmd."});
}

/// The Debian package that each of these file names belongs to, where there is one.
std::map<std::string, std::string> packages_of(const std::vector<fs::path>& libraries) {
    std::vector<std::string> words = {"dpkg-query", "--search", "--"};
    std::map<std::string, std::string> packages;
    for (const fs::path& library : libraries) {
        // A package may list its files under /lib or under /usr/lib, which are one folder.
        const std::string path = fs::canonical(library).string();
        words.push_back("*" + path.substr(path.starts_with("/usr/") ? 4 : 0));
    }
    const platform::TemporaryFolder scratch;
    try {
        platform::ChildProgram(words, scratch.path() / "found").finish();
    } catch (const std::system_error&) {
        return packages;
    }
    std::istringstream lines(read_file(scratch.path() / "found", max_license_bytes));
    for (std::string line; std::getline(lines, line);)
        if (const std::size_t path = line.find(": /"); path != std::string::npos)
            packages[fs::path(line.substr(path + 2)).filename()] = line.substr(0, line.find(':'));
    return packages;
}

void add_licenses(Shipment& shipment, const std::vector<fs::path>& libraries) {
    std::map<std::string, std::string> texts = {
        {"afterglow", std::string(embedded::compiled_in_licenses())}};
    std::map<std::string, std::string> packages = packages_of(libraries);
    for (const fs::path& library : libraries) {
        const std::string& package = packages[fs::canonical(library).filename()];
        const fs::path copyright = fs::path("/usr/share/doc") / package / "copyright";
        if (!package.empty() && fs::exists(copyright))
            texts[package] = read_file(copyright, max_license_bytes);
        else
            report_as_warning(
                Error(fmt::format("found no licence for {}", library.string()), "add it by hand"));
    }
    // Debian's copyright files leave the long licences to a folder that the player will not have.
    std::error_code none;
    for (const auto& common : fs::directory_iterator("/usr/share/common-licenses", none)) {
        const std::string mention = "common-licenses/" + common.path().filename().string();
        if (std::ranges::any_of(texts, [&](const auto& text) {
                return text.second.find(mention) != std::string::npos;
            }))
            texts[mention] = read_file(common.path(), max_license_bytes);
    }
    for (const auto& [name, text] : texts)
        shipment.write(text, fs::path(shipped_files_folder) / "licenses" / (name + ".txt"));
}

} // namespace

std::uintmax_t add_libraries(Shipment& shipment) {
    std::vector<fs::path> libraries = platform::loaded_libraries();
    std::erase_if(libraries, is_left_out);
    std::uintmax_t bytes = 0;
    for (const fs::path& library : libraries) {
        const fs::path folder = is_shared_with_drivers(library) ? "lib/fallback" : "lib";
        bytes += shipment.copy(library, shipped_files_folder / folder / library.filename());
    }
    add_licenses(shipment, libraries);
    return bytes;
}

} // namespace afterglow::app
