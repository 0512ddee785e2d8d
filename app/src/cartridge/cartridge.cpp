#include "afterglow/app/cartridge/cartridge.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/game_files.hpp"
#include "cartridge/compression.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <span>

namespace afterglow::app {
namespace {

constexpr std::string_view magic = "GLOW";
constexpr char format_version = 1;
constexpr std::size_t checksum_bytes = 4;
constexpr std::size_t header_bytes = magic.size() + 1 + checksum_bytes;
constexpr std::size_t method_count = 4;
constexpr std::size_t max_name_bytes = 1024;

std::string checksum_of(std::string_view bytes) {
    const XXH32_hash_t hash = XXH32(bytes.data(), bytes.size(), 0);
    std::string stored;
    for (std::size_t index = 0; index < checksum_bytes; ++index)
        stored += static_cast<char>(hash >> (8 * index));
    return stored;
}

Error too_large() {
    return Error(fmt::format("a cartridge may hold at most {} MB and {} files",
                             max_cartridge_bytes >> 20, max_cartridge_files));
}

Error damaged() {
    return Error("this cartridge is damaged", "copy or download it again");
}

void write_number(std::string& bytes, std::size_t number) {
    for (; number >= 0x80; number >>= 7)
        bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
}

void write_section(PackedCartridge& packed, std::string name, std::string_view bytes) {
    const std::size_t before = packed.bytes.size();
    write_number(packed.bytes, bytes.size());
    if (!bytes.empty()) {
        const Compressed stored = compress(bytes);
        write_number(packed.bytes,
                     stored.bytes.size() * method_count + static_cast<std::size_t>(stored.method));
        packed.bytes += stored.bytes;
    }
    packed.sections.push_back({std::move(name), bytes.size(), packed.bytes.size() - before});
}

struct Section {
    std::size_t size = 0;
    Method method = Method::plain;
    std::string_view stored;

    std::string unpack() const {
        std::optional<std::string> bytes = decompress(method, stored, size);
        if (!bytes)
            throw damaged();
        return std::move(*bytes);
    }
};

std::size_t take_number(std::string_view& bytes) {
    std::size_t number = 0;
    for (int shift = 0; shift < 63 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        number |= std::size_t{byte & 0x7fU} << shift;
        if (byte < 0x80)
            return number;
    }
    throw damaged();
}

/// Checks the limits before anything is unpacked.
std::vector<Section> find_sections(std::string_view bytes) {
    std::vector<Section> sections;
    std::size_t total = 0;
    while (!bytes.empty()) {
        const std::size_t size = take_number(bytes);
        const std::size_t storage = size == 0 ? 0 : take_number(bytes);
        total += size;
        if (total > max_cartridge_bytes || sections.size() == max_cartridge_files + 2)
            throw too_large();
        if (storage / method_count > bytes.size())
            throw damaged();
        sections.push_back({size, static_cast<Method>(storage % method_count),
                            bytes.substr(0, storage / method_count)});
        bytes.remove_prefix(storage / method_count);
    }
    return sections;
}

std::string take_name(std::string_view& names) {
    const std::size_t length = names.find('\0');
    if (length > max_name_bytes)
        throw damaged();
    std::string name(names.substr(0, length));
    names.remove_prefix(length + 1);
    return name;
}

/// Nothing is ever written under these names, but `pack` makes none that leads outside.
std::string take_file_name(std::string_view& names) {
    std::string name = take_name(names);
    const std::filesystem::path path = name;
    if (name.empty() || name != name_beside("", name) || path.has_root_path() ||
        *path.begin() == "..")
        throw Error(fmt::format("this cartridge names a file outside its game: `{}`", name));
    return name;
}

} // namespace

PackedCartridge write_cartridge(const Cartridge& cartridge) {
    std::string names = cartridge.name + '\0' + cartridge.shader + '\0';
    std::size_t total = cartridge.program.size();
    for (const auto& [name, bytes] : cartridge.files) {
        names += name + '\0';
        total += bytes.size();
    }
    if (total + names.size() > max_cartridge_bytes || cartridge.files.size() > max_cartridge_files)
        throw too_large();

    PackedCartridge packed{.sections = {{"header", header_bytes, header_bytes}}};
    write_section(packed, "bytecode", cartridge.program);
    write_section(packed, "names", names);
    for (const auto& [name, bytes] : cartridge.files)
        write_section(packed, name, bytes);
    packed.bytes.insert(0, std::string(magic) + format_version + std::string(checksum_bytes, 0));
    seal_cartridge(packed.bytes);
    return packed;
}

void seal_cartridge(std::string& bytes) {
    if (bytes.size() >= header_bytes)
        bytes.replace(header_bytes - checksum_bytes, checksum_bytes,
                      checksum_of(std::string_view(bytes).substr(header_bytes)));
}

Cartridge read_cartridge(std::string_view bytes) {
    if (!bytes.starts_with(magic))
        throw Error("this is not a cartridge", "`afterglow pack` makes one");
    if (bytes.size() < header_bytes)
        throw damaged();
    if (const auto version = static_cast<unsigned char>(bytes[magic.size()]);
        version != format_version)
        throw Error(fmt::format("this cartridge is of version {}, and this Afterglow reads only {}",
                                version, int{format_version}),
                    "it needs a newer Afterglow, or is damaged");
    const std::string_view body = bytes.substr(header_bytes);
    if (bytes.substr(magic.size() + 1, checksum_bytes) != checksum_of(body))
        throw Error("this cartridge is damaged: its checksum is wrong",
                    "copy or download it again");

    const std::vector<Section> sections = find_sections(body);
    if (sections.size() < 2)
        throw damaged();
    const std::string all_names = sections[1].unpack();
    std::string_view names = all_names;
    Cartridge cartridge{sections[0].unpack(), take_name(names), take_name(names)};
    for (const Section& section : std::span(sections).subspan(2))
        if (!cartridge.files.emplace(take_file_name(names), section.unpack()).second)
            throw damaged();
    const bool needs_shader = !cartridge.shader.empty() || cartridge.program.empty();
    if (!names.empty() || (needs_shader && !cartridge.files.contains(cartridge.shader)))
        throw damaged();
    return cartridge;
}

} // namespace afterglow::app
