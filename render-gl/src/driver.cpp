#include "driver.hpp"

#include "functions.hpp"

#include "afterglow/render/plugin_export.hpp"

#include <algorithm>
#include <array>

namespace afterglow::render::gl {
namespace {

std::uint32_t integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

std::string_view text_of(const GLubyte* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool has_extension(std::string_view name) {
    for (std::uint32_t index = integer(GL_NUM_EXTENSIONS); index-- > 0;)
        if (text_of(glGetStringi(GL_EXTENSIONS, index)) == name)
            return true;
    return false;
}

} // namespace

Driver::Driver(const Host& host)
    : window_(host.window != nullptr ? *host.window : headless_.emplace().callbacks()) {
    if (!make_current(Context::main))
        throw std::runtime_error("an OpenGL context cannot be made current");
    describe(host.offers_llvmpipe);
}

Driver::~Driver() {
    make_current(Context::none);
}

bool Driver::make_current(Context context) const {
    if (!window_.make_current(window_.user, context))
        return false;
    if (context != Context::none)
        load_functions(window_);
    return true;
}

void Driver::resume() const {
    if (headless_)
        window_.make_current(window_.user, Context::main);
}

void Driver::describe(bool offers_llvmpipe) {
    desktop = !text_of(glGetString(GL_VERSION)).starts_with("OpenGL ES");
    version = integer(GL_MAJOR_VERSION) * 10 + integer(GL_MINOR_VERSION);
    if (version < (desktop ? 33U : 30U))
        throw std::runtime_error("the driver has no OpenGL 3.3");
    if (!desktop && !has_extension("GL_EXT_color_buffer_float"))
        throw std::runtime_error("the driver cannot draw to images of floats");
    clip_control = desktop && (version >= 45 || has_extension("GL_ARB_clip_control"));
    filters_full_floats = desktop || has_extension("GL_OES_texture_float_linear");

    const std::string name(text_of(glGetString(GL_RENDERER)));
    const auto is_named = [&](const char* part) { return name.find(part) != std::string::npos; };
    set_text(device.name, desktop ? name : name + ", OpenGL ES");
    device.software = std::ranges::any_of(
        std::array{"llvmpipe", "softpipe", "SwiftShader", "Software Rasterizer", "Basic Render"},
        is_named);
    device.language = desktop ? Language::glsl : Language::glsl_es;
    device.llvmpipe = offers_llvmpipe && desktop && version >= 45 && is_named("llvmpipe");
    device.max_image_side = integer(GL_MAX_TEXTURE_SIZE);
    if (device.max_image_side < buffer_row_texels)
        throw std::runtime_error("the driver has no images of 4096 pixels a side");
    device.max_pass_inputs = integer(GL_MAX_TEXTURE_IMAGE_UNITS);
    device.max_buffer_texels = device.llvmpipe ? integer(GL_MAX_TEXTURE_BUFFER_SIZE)
                                               : device.max_image_side * buffer_row_texels;
}

} // namespace afterglow::render::gl
