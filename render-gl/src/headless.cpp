#include "headless.hpp"

#include "afterglow/platform/modules.hpp"

#define EGL_EGLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace afterglow::render::gl {
namespace {

constexpr const char* no_driver = "EGL has no driver for OpenGL 3.3";

/// The library is loaded on first use, so that a game in a window does not need it.
void* egl_function(const char* name) {
    static const auto find = [] {
        try {
            return platform::load_symbol(platform::egl_library(), "eglGetProcAddress");
        } catch (const std::exception&) {
            throw std::runtime_error(no_driver);
        }
    }();
    return reinterpret_cast<void*>(reinterpret_cast<decltype(&eglGetProcAddress)>(find)(name));
}

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared.
#define EGL_FUNCTION(name)                                                                         \
    decltype(&::name) name = reinterpret_cast<decltype(&::name)>(egl_function(#name))
// NOLINTEND(bugprone-macro-parentheses)

struct Egl {
    EGL_FUNCTION(eglBindAPI);
    EGL_FUNCTION(eglCreateContext);
    EGL_FUNCTION(eglDestroyContext);
    EGL_FUNCTION(eglGetCurrentContext);
    EGL_FUNCTION(eglGetPlatformDisplayEXT);
    EGL_FUNCTION(eglInitialize);
    EGL_FUNCTION(eglMakeCurrent);
    EGL_FUNCTION(eglQueryDeviceStringEXT);
    EGL_FUNCTION(eglQueryDevicesEXT);
    EGL_FUNCTION(eglQueryString);
    EGL_FUNCTION(eglReleaseThread);
};

const Egl& egl() {
    static const Egl functions;
    return functions;
}

bool lists(const char* extensions, const std::string& name) {
    return extensions != nullptr &&
           (" " + std::string(extensions) + " ").find(" " + name + " ") != std::string::npos;
}

/// Graphics cards first, then whatever Mesa has with no window system.
std::vector<EGLDisplay> headless_displays() {
    const char* extensions = egl().eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    std::vector<EGLDisplay> displays;
    if (lists(extensions, "EGL_EXT_platform_device")) {
        EGLDeviceEXT devices[16];
        EGLint count = 0;
        egl().eglQueryDevicesEXT(std::size(devices), devices, &count);
        for (EGLDeviceEXT device : List<EGLDeviceEXT>(devices, count))
            if (!lists(egl().eglQueryDeviceStringEXT(device, EGL_EXTENSIONS),
                       "EGL_MESA_device_software"))
                displays.push_back(
                    egl().eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    if (lists(extensions, "EGL_MESA_platform_surfaceless"))
        displays.push_back(
            egl().eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return displays;
}

} // namespace

void HeadlessContexts::Destroy::operator()(void* context) const {
    egl().eglDestroyContext(display, context);
}

HeadlessContexts::HeadlessContexts() {
    // A display belongs to the whole process, so it is never terminated.
    for (EGLDisplay display : headless_displays()) {
        if (egl().eglInitialize(display, nullptr, nullptr) != EGL_TRUE)
            continue;
        display_ = display;
        for (const EGLenum api : {EGL_OPENGL_API, EGL_OPENGL_ES_API}) {
            api_ = api;
            main_ = create(EGL_NO_CONTEXT);
            if (main_)
                return;
        }
    }
    throw std::runtime_error(no_driver);
}

HeadlessContexts::OwnedContext HeadlessContexts::create(void* shared_with) const {
    egl().eglBindAPI(api_);
    // Not every driver can tell of a reset.
    for (const EGLint on_reset : {EGL_LOSE_CONTEXT_ON_RESET, EGL_NO_RESET_NOTIFICATION}) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     api_ == EGL_OPENGL_API ? 3 : 0,
                                     EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                     on_reset,
                                     EGL_NONE};
        if (EGLContext context =
                egl().eglCreateContext(display_, EGL_NO_CONFIG_KHR, shared_with, attributes))
            return {context, Destroy{display_}};
    }
    return nullptr;
}

bool HeadlessContexts::make_current(Context context) {
    if (context == Context::none)
        return egl().eglReleaseThread() != 0;
    if (context == Context::worker && !worker_)
        worker_ = create(main_.get());
    EGLContext wanted = (context == Context::main ? main_ : worker_).get();
    egl().eglBindAPI(api_);
    if (egl().eglGetCurrentContext() != wanted)
        egl().eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, wanted);
    return wanted != nullptr && egl().eglGetCurrentContext() == wanted;
}

WindowCallbacks HeadlessContexts::callbacks() {
    return {.user = this,
            .make_current =
                [](void* self, Context context) {
                    return static_cast<HeadlessContexts*>(self)->make_current(context);
                },
            .get_proc_address = [](void*, const char* name) { return egl_function(name); }};
}

} // namespace afterglow::render::gl
