// A whole game in one small file. Version 1 of the format is:
//
//   "GLOW", the version as one byte, and the XXH32 of all that follows it, low byte first
//   a section with the stored program, empty for a lone shader
//   a section with names, each ended by a zero: the game's, the shader's, then each file's
//   a section for each file
//
// A section is its size; then, unless that is 0, four times its stored size plus its Method; then
// the stored bytes. A number is seven bits to a byte, low bits first, and the top bit says more.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow::app {

/// Of all its sections, unpacked.
inline constexpr std::size_t max_cartridge_bytes = std::size_t{256} << 20;
inline constexpr std::size_t max_cartridge_files = 10'000;

struct Cartridge {
    std::string program; ///< From vm::encode.
    std::string name;    ///< For a game that has no title.
    std::string shader;  ///< One of the files, or empty for the default shader.
    std::map<std::string, std::string> files;

    bool operator==(const Cartridge&) const = default;
};

struct SectionSize {
    std::string name;
    std::size_t unpacked = 0;
    std::size_t packed = 0;
};

struct PackedCartridge {
    std::string bytes;
    std::vector<SectionSize> sections; ///< The header first. They add up to `bytes`.
};

/// Throws an Error past a limit.
PackedCartridge write_cartridge(const Cartridge& cartridge);

/// Writes the checksum into the header, if there are bytes enough to have one.
void seal_cartridge(std::string& bytes);

/// Throws an Error that says what is wrong with the bytes. The program is not yet verified.
Cartridge read_cartridge(std::string_view bytes);

} // namespace afterglow::app
