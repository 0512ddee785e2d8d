#include "studio.hpp"
#include "afterglow/render/shader_compiler.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

render::Renderer& shared_renderer(const std::string& name) {
    // Never closed, since drivers may have shut down by the time that statics are destroyed.
    static auto& renderers = *new std::map<std::string, render::Renderer>;
    return renderers.try_emplace(name, render::RendererOptions{.name = name}).first->second;
}

} // namespace

Studio::Studio(const std::string& renderer_name, Layout layout)
    : renderer(shared_renderer(renderer_name)), builder(renderer.device()) {
    lay_out(std::move(layout));
    input.scene = {64, 36};
}

void Studio::lay_out(Layout layout) {
    layout.place();
    script.layout = std::make_shared<const Layout>(std::move(layout));
    state = std::make_unique<State>(script.layout, 0);
    state->begin_tick();
    input.state = state.get();
}

void Studio::load(const Files& files, std::string_view file) {
    Diagnostics diagnostics;
    shader = compile_shader(GameFiles(files), file, script, renderer.device(), diagnostics);
    if (shader && bakes)
        shader = unpack_shader(bake_shader(GameFiles(files), file, script, diagnostics),
                               renderer.device());
    INFO(describe(diagnostics));
    REQUIRE(shader != nullptr);
    program_ = renderer.prepare(passes_of(shader));
    builder.use(shader, script);
    input.tick = input.picture_number = 0;
}

void Studio::load(const std::string& body) {
    load({{"scene.glsl", "#include <afterglow.glsl>\n" + body}}, "scene.glsl");
}

render::Picture Studio::draw() {
    input.output = input.viewport.size = input.scene;
    render::Frame frame = builder.build(input);
    frame.clear_targets = input.picture_number == 0;
    frame.present = false;
    renderer.draw(program_, frame);
    render::Picture picture;
    frame.present = true;
    frame.clear_targets = false;
    renderer.read(frame, picture);
    ++input.tick;
    ++input.picture_number;
    return picture;
}

Slot Studio::spawn(std::string_view pool_name, std::initializer_list<float> fields) {
    const Pool& pool = *script.layout->find_pool(pool_name);
    const Slot slot = state->spawn(pool);
    for (std::size_t index = 0; index < fields.size(); ++index)
        state->column(pool.fields[index])[slot] = fields.begin()[index];
    return slot;
}

std::span<float> Studio::values(std::string_view array) {
    return state->values(*script.layout->find_array(array));
}

Pool pool_of(std::string name, std::uint32_t capacity, std::initializer_list<const char*> fields) {
    Pool pool{std::move(name), capacity};
    for (const char* field : fields)
        pool.fields.push_back({field});
    return pool;
}

Rgb pixel_at(const render::Picture& picture, std::uint32_t x, std::uint32_t y) {
    const std::size_t first =
        (std::size_t{picture.size.height - 1 - y} * picture.size.width + x) * 4;
    return {picture.pixels[first], picture.pixels[first + 1], picture.pixels[first + 2]};
}

std::size_t count_pixels(const render::Picture& picture, Rgb color) {
    std::size_t count = 0;
    for (std::uint32_t y = 0; y < picture.size.height; ++y)
        for (std::uint32_t x = 0; x < picture.size.width; ++x)
            count += pixel_at(picture, x, y) == color ? 1 : 0;
    return count;
}

bool is_all(const render::Picture& picture, Rgb color) {
    const Rgb corner = pixel_at(picture, 0, 0);
    UNSCOPED_INFO(fmt::format("the first pixel is {} {} {}", corner[0], corner[1], corner[2]));
    return count_pixels(picture, color) == picture.size.area();
}

int largest_difference(const render::Picture& first, const render::Picture& second) {
    int largest = 0;
    for (std::size_t index = 0; index < first.pixels.size(); ++index)
        largest = std::max(largest, std::abs(first.pixels[index] - second.pixels.at(index)));
    return largest;
}

std::string messages_for(const Files& files, const render::ScriptNames& script,
                         std::string_view file) {
    Diagnostics diagnostics;
    const render::Shader shader =
        compile_shader(GameFiles(files), file, script, render::Device{}, diagnostics);
    CHECK((shader == nullptr) == diagnostics.has_errors());
    return describe(diagnostics);
}

std::string checking(std::string_view condition) {
    return fmt::format("void mainImage(out vec4 color, in vec2 fragCoord) {{\n"
                       "    color = {} ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);\n}}\n",
                       fmt::format("({})", condition));
}

} // namespace afterglow::test
