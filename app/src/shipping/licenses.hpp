// The licences of all that is in a shipped folder, and the notice that says where its source is.
#pragma once

#include "afterglow/app/shipping/shipment.hpp"

namespace afterglow::app {

/// Warns of each library that is not from a Debian or Ubuntu package. Returns the bytes added.
std::uintmax_t add_licenses(Shipment& shipment,
                            const std::vector<std::filesystem::path>& libraries);

} // namespace afterglow::app
