// The cartridge format, and its refusals.
#include "afterglow/app/cartridge/cartridge.hpp"
#include "afterglow/core/diagnostics.hpp"
#include "support/property.hpp"

namespace afterglow::app {
namespace {

Cartridge holding(std::map<std::string, std::string> files) {
    return {.program = "code", .name = "name", .files = std::move(files)};
}

TEST_CASE("a cartridge gives back what went in, and accounts for every byte") {
    test::check_property(
        [](const std::string& program, const std::string& bytes, std::uint8_t repeats) {
            Cartridge cartridge = holding({{"a/é b.png", bytes}, {"long", ""}});
            cartridge.program += program;
            for (int count = 0; count < repeats; ++count)
                cartridge.files["long"] += bytes;
            const PackedCartridge packed = write_cartridge(cartridge);
            std::size_t total = 0;
            for (const SectionSize& section : packed.sections)
                total += section.packed;
            RC_ASSERT(total == packed.bytes.size());
            RC_ASSERT(read_cartridge(packed.bytes) == cartridge);
        },
        20);
}

TEST_CASE("a cartridge with any byte changed or missing is refused") {
    const std::string good = write_cartridge(holding({{"file", "some bytes"}})).bytes;
    for (std::size_t index = 0; index < good.size(); ++index) {
        std::string changed = good;
        changed[index] ^= 0x10;
        CHECK_THROWS_AS(read_cartridge(changed), Error);
        CHECK_THROWS_AS(read_cartridge(good.substr(0, index)), Error);
    }
    CHECK_THROWS_WITH(read_cartridge("GLOW\2 and more"), ContainsSubstring("of version 2"));
}

TEST_CASE("a cartridge names no file outside its game") {
    const std::string name = GENERATE("../up", "/etc/passwd", "a/../../up", "a\\..\\..\\up", "");
    CHECK_THROWS_WITH(read_cartridge(write_cartridge(holding({{name, "x"}})).bytes),
                      ContainsSubstring("outside its game"));
}

TEST_CASE("a cartridge past a limit is refused before it is unpacked") {
    // One section that claims 256 MB and a byte, stored in none.
    std::string claim("GLOW\1....\x81\x80\x80\x80\x01\x01", 15);
    seal_cartridge(claim);
    CHECK_THROWS_WITH(read_cartridge(claim), ContainsSubstring("at most 256 MB"));
    claim[9] = '\x80';
    seal_cartridge(claim);
    CHECK_THROWS_WITH(read_cartridge(claim), ContainsSubstring("damaged"));

    Cartridge full = holding({});
    for (std::size_t count = 0; count < max_cartridge_files; ++count)
        full.files[std::to_string(count)];
    std::string bytes = write_cartridge(full).bytes;
    CHECK(read_cartridge(bytes) == full);
    bytes += '\0';
    seal_cartridge(bytes);
    CHECK_THROWS_WITH(read_cartridge(bytes), ContainsSubstring("10000 files"));
    full.files["one more"];
    CHECK_THROWS_WITH(write_cartridge(full), ContainsSubstring("10000 files"));
}

} // namespace
} // namespace afterglow::app
