// All that a shipped folder holds besides the game: the player, its modules, their libraries and
// the licences.
#pragma once

#include "afterglow/app/shipping/shipment.hpp"

namespace afterglow::app {

struct ShippedEngine {
    std::uintmax_t own_bytes = 0; ///< Of the player and its modules.
    std::uintmax_t library_bytes = 0;
    std::uintmax_t license_bytes = 0;
    std::string system_needs; ///< Lines for people.
};

/// The player is named `program`. The decoders go along only if the game `has_sound_files`.
ShippedEngine add_engine(Shipment& shipment, const std::filesystem::path& program,
                         bool has_sound_files);

} // namespace afterglow::app
