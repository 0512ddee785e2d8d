// Any bytes as a cartridge. The checksum is mended first, as a stranger's would be right.
#include "afterglow/app/cartridge/cartridge.hpp"

#include "afterglow/core/whole_file.hpp"
#include "fuzz/target.hpp"
#include "support/folders.hpp"

namespace afterglow::fuzz {

std::vector<std::string> seeds() {
    const app::Cartridge lone_shader = {
        .name = "toy",
        .shader = "toy.glsl",
        .files = {{"toy.glsl", "void mainImage(out vec4 c,vec2 p){c=p.xyxy;}"},
                  {"art/empty.png", ""},
                  {"long.txt", std::string(70'000, 'a')}}};
    return {app::write_cartridge(lone_shader).bytes,
            read_file(test::source_folder() / "tests/fixtures/version_1.cart", 1 << 20)};
}

bool consume(std::string_view bytes) {
    std::string mended(bytes);
    app::seal_cartridge(mended);
    try {
        app::source_of(app::read_cartridge(mended));
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace afterglow::fuzz
