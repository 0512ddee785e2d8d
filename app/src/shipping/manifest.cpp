#include "afterglow/app/shipping/manifest.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/whole_file.hpp"

#include <nlohmann/json.hpp>

namespace afterglow::app {
namespace {

constexpr int manifest_version = 1;

} // namespace

std::string write_manifest(const Manifest& manifest) {
    return nlohmann::json{{"version", manifest_version}, {"files", manifest.files}}.dump(2) + "\n";
}

Manifest read_manifest(const std::filesystem::path& folder) {
    constexpr std::size_t max_bytes = 16 << 20;
    const std::filesystem::path file = folder / manifest_name;
    try {
        const nlohmann::json json = nlohmann::json::parse(read_file(file, max_bytes));
        if (json.at("version") != manifest_version)
            throw Error(Location{.file = file.string()}, "this is from a later Afterglow");
        return {json.at("files").get<std::vector<std::string>>()};
    } catch (const nlohmann::json::exception& failure) {
        throw Error(Location{.file = file.string()},
                    std::string("this is damaged: ") + failure.what());
    }
}

} // namespace afterglow::app
