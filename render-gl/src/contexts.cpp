#include "contexts.hpp"

#include "afterglow/render/plugin_export.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace afterglow::render::gl {
namespace {

bool has_client_extension(const char* name) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

/// Graphics cards first, then whatever Mesa has with no window system.
std::vector<EGLDisplay> headless_displays() {
    std::vector<EGLDisplay> displays;
    if (!epoxy_has_egl() || !has_client_extension("EGL_EXT_platform_base"))
        return displays;
    if (has_client_extension("EGL_EXT_platform_device")) {
        EGLDeviceEXT devices[16];
        EGLint count = 0;
        eglQueryDevicesEXT(std::size(devices), devices, &count);
        for (EGLDeviceEXT device : List<EGLDeviceEXT>(devices, count)) {
            const char* extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
            if (!epoxy_extension_in_string(extensions, "EGL_MESA_device_software")) {
                displays.push_back(
                    eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
            }
        }
    }
    if (has_client_extension("EGL_MESA_platform_surfaceless")) {
        displays.push_back(
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    return displays;
}

std::uint32_t limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

} // namespace

Contexts::Contexts(const WindowCallbacks* window) : window_(window) {
    if (window_ == nullptr) {
        // A display belongs to the whole process, so it is never terminated.
        for (EGLDisplay display : headless_displays()) {
            if (!main_ && eglInitialize(display, nullptr, nullptr) == EGL_TRUE) {
                display_ = display;
                main_ = create(EGL_NO_CONTEXT);
            }
        }
        if (!main_)
            throw std::runtime_error("EGL has no driver for OpenGL 3.3");
    }
    make_current(Context::main);
}

Contexts::~Contexts() {
    switch_to(Context::none);
}

Contexts::OwnedContext Contexts::create(EGLContext shared_with) const {
    eglBindAPI(EGL_OPENGL_API);
    // Not every driver can tell of a reset.
    for (const EGLint on_reset : {EGL_LOSE_CONTEXT_ON_RESET, EGL_NO_RESET_NOTIFICATION}) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR,
                                     on_reset,
                                     EGL_NONE};
        if (EGLContext context =
                eglCreateContext(display_, EGL_NO_CONFIG_KHR, shared_with, attributes))
            return {context, Destroy{display_}};
    }
    return nullptr;
}

bool Contexts::switch_to(Context context) {
    if (window_ != nullptr)
        return window_->make_current(window_->user, context);
    EGLContext chosen = context == Context::main ? main_.get() : EGL_NO_CONTEXT;
    if (context == Context::worker) {
        if (!worker_)
            worker_ = create(main_.get());
        chosen = worker_.get();
    }
    eglBindAPI(EGL_OPENGL_API);
    const bool switched = eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, chosen) != 0;
    if (context == Context::none)
        return eglReleaseThread() != 0;
    return switched && chosen != EGL_NO_CONTEXT;
}

void Contexts::make_current(Context context) {
    if (!switch_to(context) && context != Context::none)
        throw std::runtime_error("an OpenGL context cannot be made current");
}

void Contexts::resume() {
    if (window_ == nullptr && eglGetCurrentContext() != main_.get())
        switch_to(Context::main);
}

Device describe_device() {
    const int version = epoxy_gl_version();
    if (version < 33 || !epoxy_is_desktop_gl())
        throw std::runtime_error("the driver has no OpenGL 3.3");
    const std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    constexpr std::string_view software_names[] = {"llvmpipe", "softpipe", "SwiftShader",
                                                   "Software Rasterizer", "Basic Render"};
    Device device{.stage = Stage::fragment,
                  .max_image_side = limit(GL_MAX_TEXTURE_SIZE),
                  .max_buffer_texels = limit(GL_MAX_TEXTURE_BUFFER_SIZE)};
    device.software = std::ranges::any_of(software_names, [&](std::string_view part) {
        return name.find(part) != std::string::npos;
    });
    // In a fragment shader llvmpipe gathers each float of a uniform block anew for every eight
    // pixels, with 25 instructions. A flat input takes one.
    device.flat_uniforms = device.software && version >= 45;
    // And to write half floats it changes the processor's rounding twice for every sixteen pixels.
    device.packed_images = device.flat_uniforms;
    set_text(device.name, name);
    return device;
}

} // namespace afterglow::render::gl
