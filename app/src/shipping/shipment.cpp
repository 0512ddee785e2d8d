#include "afterglow/app/shipping/shipment.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/platform/files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::app {

namespace fs = std::filesystem;

Shipment::Shipment(fs::path folder)
    : folder_(std::move(folder)), gathered_(folder_ / ".afterglow-unfinished") {
    const auto is_foreign = [&](const fs::directory_entry& entry) {
        return entry.path() != gathered_;
    };
    if (fs::exists(folder_ / manifest_name)) {
        const Manifest manifest = read_manifest(folder_);
        earlier_.insert(manifest.files.begin(), manifest.files.end());
    } else if (fs::exists(folder_) &&
               (!fs::is_directory(folder_) ||
                std::any_of(fs::directory_iterator(folder_), {}, is_foreign))) {
        throw Error(
            fmt::format("`{}` exists, and `afterglow ship` did not make it", folder_.string()),
            "name a new folder");
    }
    made_folder_ = fs::create_directories(folder_);
    fs::remove_all(gathered_);
}

Shipment::~Shipment() {
    std::error_code ignored;
    fs::remove_all(gathered_, ignored);
    if (made_folder_)
        fs::remove(folder_, ignored); // Only if it is empty.
}

fs::path Shipment::add(const fs::path& name) {
    const fs::path place = folder_ / name;
    if (!names_.insert(name.string()).second)
        throw Error(fmt::format("a shipped folder has a `{}` of its own", name.string()),
                    "name it otherwise");
    const bool through_link = fs::weakly_canonical(place) != fs::canonical(folder_) / name;
    if (through_link ||
        (fs::exists(fs::symlink_status(place)) && !earlier_.contains(name.string()))) {
        throw Error(
            fmt::format("`{}` is in the way, and `afterglow ship` did not make it", place.string()),
            "move it, or name a new folder");
    }
    fs::create_directories((gathered_ / name).parent_path());
    return gathered_ / name;
}

std::uintmax_t Shipment::copy(const fs::path& file, const fs::path& name) {
    fs::copy_file(file, add(name));
    return fs::file_size(file);
}

std::uintmax_t Shipment::write(std::string_view bytes, const fs::path& name) {
    platform::write_file(add(name), bytes);
    return bytes.size();
}

void Shipment::deliver() {
    Manifest manifest{{names_.begin(), names_.end()}};
    manifest.files.emplace_back(manifest_name);
    write(write_manifest(manifest), manifest_name);

    // A manifest can be edited, so only what really lies in the folder is removed on its word.
    const fs::path root = fs::canonical(folder_);
    for (const std::string& name : earlier_) {
        const fs::path file = root / name;
        if (!names_.contains(name) && fs::path(name).is_relative() && fs::is_regular_file(file) &&
            fs::canonical(file) == file)
            fs::remove(file);
    }
    for (const std::string& name : names_) {
        fs::create_directories((folder_ / name).parent_path());
        fs::rename(gathered_ / name, folder_ / name);
    }
}

} // namespace afterglow::app
