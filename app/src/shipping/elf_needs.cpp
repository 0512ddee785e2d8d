// The structs are those of <elf.h>, which only Linux has.
#include "shipping/elf_needs.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>

#include <cstring>

namespace afterglow::app {
namespace {

struct ElfHeader {
    char identity[16];
    std::uint16_t type, machine;
    std::uint32_t version;
    std::uint64_t entry, segments_offset, sections_offset;
    std::uint32_t flags;
    std::uint16_t header_bytes, segment_bytes, segment_count, section_bytes, section_count;
};

struct ElfSection {
    static constexpr std::uint32_t dynamic = 6;
    static constexpr std::uint32_t version_needs = 0x6ffffffe;

    std::uint32_t name, type;
    std::uint64_t flags, address, offset, size;
    std::uint32_t strings_section, count;
};

struct ElfDynamicEntry {
    static constexpr std::uint64_t needed = 1;

    std::uint64_t tag, value;
};

/// One library's entry among the version needs. Offsets count from the entry that holds them.
struct ElfVersionNeed {
    std::uint16_t format, version_count;
    std::uint32_t library, first_version_offset, next_offset;
};

struct ElfVersion {
    std::uint32_t hash;
    std::uint16_t flags, index;
    std::uint32_t name, next_offset;
};

class ElfFile {
public:
    explicit ElfFile(const std::filesystem::path& file)
        : name_(file.string()), bytes_(read_file(file, max_bytes)) {
        if (!bytes_.starts_with("\177ELF\2\1"))
            fail();
    }

    ElfNeeds needs() const {
        ElfNeeds needs;
        for (std::size_t index = 0; index < at<ElfHeader>(0).section_count; ++index) {
            const ElfSection section = section_at(index);
            if (section.type == ElfSection::dynamic)
                add_libraries(section, needs);
            else if (section.type == ElfSection::version_needs)
                add_versions(section, needs);
        }
        return needs;
    }

private:
    static constexpr std::size_t max_bytes = std::size_t{2} << 30; // A debug build is large.

    [[noreturn]] void fail() const {
        throw Error(fmt::format("`{}` is damaged, or is not for 64-bit Linux", name_),
                    "install it again");
    }

    template <typename Part>
    Part at(std::uint64_t offset) const {
        if (offset > bytes_.size() || bytes_.size() - offset < sizeof(Part))
            fail();
        Part part;
        std::memcpy(&part, bytes_.data() + offset, sizeof part);
        return part;
    }

    ElfSection section_at(std::size_t index) const {
        const auto header = at<ElfHeader>(0);
        return at<ElfSection>(header.sections_offset + index * header.section_bytes);
    }

    std::string string_of(const ElfSection& section, std::uint64_t offset) const {
        offset += section_at(section.strings_section).offset;
        if (offset >= bytes_.size())
            fail();
        return bytes_.c_str() + offset;
    }

    void add_libraries(const ElfSection& section, ElfNeeds& needs) const {
        for (std::uint64_t offset = 0; offset < section.size; offset += sizeof(ElfDynamicEntry)) {
            const auto entry = at<ElfDynamicEntry>(section.offset + offset);
            if (entry.tag == ElfDynamicEntry::needed)
                needs.try_emplace(string_of(section, entry.value));
        }
    }

    void add_versions(const ElfSection& section, ElfNeeds& needs) const {
        std::uint64_t need_offset = section.offset;
        for (std::uint32_t library = 0; library < section.count; ++library) {
            const auto need = at<ElfVersionNeed>(need_offset);
            std::uint64_t version_offset = need_offset + need.first_version_offset;
            for (std::uint16_t index = 0; index < need.version_count; ++index) {
                const auto version = at<ElfVersion>(version_offset);
                needs[string_of(section, need.library)].insert(string_of(section, version.name));
                version_offset += version.next_offset;
            }
            need_offset += need.next_offset;
        }
    }

    std::string name_;
    std::string bytes_;
};

} // namespace

ElfNeeds read_elf_needs(const std::filesystem::path& file) {
    return ElfFile(file).needs();
}

} // namespace afterglow::app
