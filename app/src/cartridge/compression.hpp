// The ways in which a section of a cartridge is stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace afterglow::app {

/// The numbers are part of the format.
enum class Method : std::uint8_t { plain, brotli };

struct Compressed {
    Method method = Method::plain;
    std::string bytes;
};

/// In whichever way is smallest.
Compressed compress(std::string_view bytes);

/// Empty unless the stored bytes give exactly `size` bytes.
std::optional<std::string> decompress(Method method, std::string_view stored, std::size_t size);

} // namespace afterglow::app
