// The note that `afterglow ship` leaves in a folder: which files are ours to replace.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace afterglow::app {

inline constexpr std::string_view shipped_files_folder = "afterglow-files";
inline constexpr std::string_view manifest_name = "afterglow-files/manifest.json";

/// Paths are relative to the shipped folder.
struct Manifest {
    std::vector<std::string> files;
};

std::string write_manifest(const Manifest& manifest);
/// Throws an Error if `folder` has none that this release can read.
Manifest read_manifest(const std::filesystem::path& folder);

} // namespace afterglow::app
