#include "afterglow/core/percent_escapes.hpp"

#include <charconv>

namespace afterglow {

PercentDecoded percent_decoded(std::string_view text) {
    PercentDecoded decoded;
    while (!text.empty()) {
        unsigned char byte = 0;
        const bool is_escape =
            text.size() >= 3 && text[0] == '%' &&
            std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
        if (text[0] == '%' && !is_escape)
            decoded.has_stray_percent = true;
        decoded.bytes += is_escape ? static_cast<char>(byte) : text[0];
        text.remove_prefix(is_escape ? 3 : 1);
    }
    return decoded;
}

} // namespace afterglow
