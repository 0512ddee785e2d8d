#include "shipping/licenses.hpp"

#include "afterglow/core/terminal.hpp"
#include "afterglow/core/whole_file.hpp"
#include "shipping/packages.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::embedded {
std::string_view compiled_in_licenses();
}

namespace afterglow::app {
namespace {

namespace fs = std::filesystem;

/// Licence files by their names in the folder `licenses`.
using LicenseTexts = std::map<std::string, std::string>;

constexpr std::size_t max_license_bytes = 16 << 20;

constexpr std::string_view notice_opening =
    R"(This game runs on the Afterglow engine. afterglow.txt has its licence, and those of the code and
fonts that are compiled into it.

It also uses the libraries below, each under a licence of its own. For some, such as OpenAL Soft,
that is the GNU Lesser (or Library) General Public License, the LGPL. They are unchanged copies from
the packages named, and are loaded as shared libraries from afterglow-files/lib. You may replace any
of them there with a compatible version of your own, and may modify and reverse engineer the program
as far as it takes to do that and to debug it.

If that folder has a libsndio, it is no copy of sndio but a part of Afterglow that does nothing.

Where a licence file names a licence such as LGPL-2.1, or points to /usr/share/common-licenses, the
full text is in common-licenses, beside this notice.
)";

/// The licence of a package as a whole, which a machine-readable copyright file gives first.
std::string main_license(const std::string& copyright) {
    constexpr std::string_view field = "\nLicense: ";
    const std::size_t found = copyright.find(field, copyright.find("\nFiles:"));
    if (found == std::string::npos)
        return "its own";
    const std::size_t start = found + field.size();
    return copyright.substr(start, copyright.find('\n', start) - start);
}

/// Adds the package's licence to `texts`, unless a sibling's is the same, and gives its lines in
/// the notice.
std::string note_package(const Package& package, std::string copyright, LicenseTexts& texts) {
    auto text = std::ranges::find(texts, copyright, &LicenseTexts::value_type::second);
    if (text == texts.end())
        text = texts.emplace(package.name + ".txt", std::move(copyright)).first;
    return fmt::format(
        "    package: {} {}\n    licence: {}, see {}\n    source:  {} {}\n             {}\n",
        package.name, package.version, main_license(text->second), text->first, package.source_name,
        package.source_version, package.source_address());
}

/// Debian's copyright files leave the long licences to a folder that the player may not have. They
/// name one by its version, as in `LGPL-2+`, or by the path of a link to its latest version.
LicenseTexts common_licenses_of(const LicenseTexts& texts) {
    LicenseTexts common;
    std::error_code none;
    for (const auto& file : fs::directory_iterator("/usr/share/common-licenses", none)) {
        const std::string mention =
            (file.is_symlink() ? file.path() : file.path().filename()).string();
        const auto mentions_it = [&](const auto& text) {
            return text.second.find(mention) != std::string::npos;
        };
        if (std::ranges::any_of(texts, mentions_it))
            common["common-licenses/" + fs::canonical(file).filename().string() + ".txt"] =
                read_file(file, max_license_bytes);
    }
    return common;
}

} // namespace

std::uintmax_t add_licenses(Shipment& shipment, const std::vector<fs::path>& libraries) {
    LicenseTexts texts = {{"afterglow.txt", std::string(embedded::compiled_in_licenses())}};
    std::string notice(notice_opening);
    std::map<fs::path, Package> packages = packages_of(libraries);
    for (const fs::path& library : libraries) {
        notice += fmt::format("\n{}\n", library.filename().string());
        const Package& package = packages[library];
        const fs::path copyright = fs::path("/usr/share/doc") / package.name / "copyright";
        if (!package.name.empty() && fs::exists(copyright)) {
            notice += note_package(package, read_file(copyright, max_license_bytes), texts);
        } else {
            notice += fmt::format("    a copy of {}, whose licence and source are not known here\n",
                                  fs::canonical(library).filename().string());
            report_as_warning(Error(fmt::format("found no licence for {}", library.string()),
                                    "add it by hand, and say in NOTICE.txt where its source is"));
        }
    }
    texts.merge(common_licenses_of(texts));
    texts["NOTICE.txt"] = notice;
    std::uintmax_t bytes = 0;
    for (const auto& [name, text] : texts)
        bytes += shipment.write(text, fs::path(shipped_files_folder) / "licenses" / name);
    return bytes;
}

} // namespace afterglow::app
