// Text in which `%` and two hex digits stand for a byte, as in a URI or a save file.
#pragma once

#include <string>
#include <string_view>

namespace afterglow {

struct PercentDecoded {
    std::string bytes;
    bool has_stray_percent = false; ///< A `%` that lacks its two digits. It stands for itself.
};

PercentDecoded percent_decoded(std::string_view text);

} // namespace afterglow
