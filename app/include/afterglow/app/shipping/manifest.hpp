// The note that `afterglow ship` leaves in a folder: which game its program plays, and which files
// are ours to replace.
#pragma once

#include "afterglow/app/runtime/game.hpp"

namespace afterglow::app {

inline constexpr std::string_view shipped_files_folder = "afterglow-files";
inline constexpr std::string_view manifest_name = "afterglow-files/manifest.json";

/// Paths are relative to the shipped folder.
struct Manifest {
    std::string game; ///< For find_game.
    std::string name; ///< GameSource::name, so that an untitled game keeps its saves.
    std::vector<std::string> files;
};

std::string write_manifest(const Manifest& manifest);
/// Throws an Error if `folder` has none that this release can read.
Manifest read_manifest(const std::filesystem::path& folder);

/// The game in the running program's folder.
GameSource shipped_game();

} // namespace afterglow::app
