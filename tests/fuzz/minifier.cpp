// Any text as a shader, through the preprocessor and the minifier.
#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/render/minify.hpp"
#include "afterglow/render/shader.hpp"
#include "afterglow/render/shader_compiler.hpp"
#include "fuzz/target.hpp"
#include "support/folders.hpp"

#include <algorithm>

namespace afterglow::fuzz {
namespace {

using Files = std::map<std::string, std::string>;

bool compiles(const Files& files) {
    static const render::ScriptNames script = [] {
        Layout layout{.arrays = {{"score"}, {"map", 2, 3, 3}},
                      .pools = {{"rocks", 4, Lifetime::scene, {{"x"}, {"y"}, {"radius"}}}}};
        layout.place();
        return render::ScriptNames{std::make_shared<const Layout>(layout), {{"SIZE", 2}}};
    }();
    Diagnostics ignored;
    return compile_shader(GameFiles(files), "scene.glsl", script, {}, ignored) != nullptr;
}

} // namespace

std::vector<std::string> seeds() {
    std::vector<std::string> shaders = {
        "#include <afterglow.glsl>\n#iChannel1 \"self\" nearest\n"
        "void mainImage(out vec4 c, in vec2 p) { float t[int(game.SIZE)]; c = previous(p);\n"
        "each(rocks, r, p, .1) { c += fill(r.x) * game.map[1][game.score]; }\n"
        "all_of(rocks, r) if (r.y > 0.) break; else c.xy += r.xy; }\n"
        "void finish(inout vec4 c, vec2 p) { c += game.rocks.count + game.map[2]; }"};
    for (const auto& entry :
         std::filesystem::directory_iterator(test::source_folder() / "tests/scene/shadertoy"))
        shaders.push_back(read_file(entry.path(), render::max_shader_file_bytes));
    std::ranges::sort(shaders);
    return shaders;
}

bool consume(std::string_view bytes) {
    const Files original = {{"scene.glsl", std::string(bytes)}};
    const bool good = compiles(original);
    Files small;
    try {
        small = render::minify_shader(GameFiles(original), "scene.glsl", {});
    } catch (const Error& error) {
        require(!good, std::string("a good shader is refused: ") + error.what());
        return false;
    }
    require(!good || compiles(small), "a good shader is broken: " + small.at("scene.glsl"));
    return good;
}

} // namespace afterglow::fuzz
