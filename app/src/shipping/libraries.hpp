// Which shared libraries go into a shipped folder, and which are left to the player's system.
#pragma once

#include "shipping/elf_needs.hpp"

#include <vector>

namespace afterglow::app {

struct Libraries {
    std::vector<std::filesystem::path> bundled; ///< Each has the file name that is asked for.
    ElfNeeds from_system;
    /// The name under which OpenAL asks for sndio, if it does. See app/no-sndio.
    std::string sndio;
};

/// Follows the needs of `files` from library to library. Each is taken from where this process has
/// loaded it, and it throws an Error for one that is not loaded.
Libraries find_libraries(std::vector<std::filesystem::path> files);

/// Lines for people: the oldest C library that will do, and what else the system must have.
std::string describe_system_needs(const ElfNeeds& needs);

} // namespace afterglow::app
