#include "afterglow/desktop/window.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "glfw.hpp"

#include <chrono>
#include <thread>

namespace afterglow::desktop {
namespace {

Error glfw_failure(const std::string& what) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    return Error(reason != nullptr ? what + ": " + reason : what);
}

/// The monitor that holds the middle of the window, or the primary one.
GLFWmonitor* monitor_under(const std::array<int, 4>& place) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, static_cast<std::size_t>(count))) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitor, &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        const int x = place[0] + place[2] / 2 - left;
        const int y = place[1] + place[3] / 2 - top;
        if (mode != nullptr && x >= 0 && x < mode->width && y >= 0 && y < mode->height)
            return monitor;
    }
    return glfwGetPrimaryMonitor();
}

} // namespace

Window::~Window() {
    close();
    if (started_)
        glfwTerminate();
}

void Window::close() {
    for (GLFWwindow** window : {&worker_, &window_}) {
        if (*window != nullptr)
            glfwDestroyWindow(*window);
        *window = nullptr;
    }
}

render::WindowCallbacks Window::open(render::WindowKind kind) {
    close();
    if (kind == render::WindowKind::own)
        return {};
    started_ = started_ || glfwInit() == GLFW_TRUE;
    if (!started_)
        throw glfw_failure("cannot open a window (--headless needs none)");

    const bool opengl = kind == render::WindowKind::opengl;
    if (!opengl && glfwVulkanSupported() != GLFW_TRUE)
        throw glfw_failure("Vulkan is not installed");
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CLIENT_API, opengl ? GLFW_OPENGL_API : GLFW_NO_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    for (const int unused : {GLFW_ALPHA_BITS, GLFW_DEPTH_BITS, GLFW_STENCIL_BITS})
        glfwWindowHint(unused, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, options_.follows_display_scale ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Afterglow");
    window_ = glfwCreateWindow(static_cast<int>(options_.size.width),
                               static_cast<int>(options_.size.height), options_.title.c_str(),
                               nullptr, nullptr);
    if (window_ == nullptr)
        throw glfw_failure("cannot open a window");
    listen();
    set_fullscreen(options_.fullscreen);
    return opengl ? opengl_callbacks() : vulkan_callbacks();
}

void Window::allow_worker() {
    allows_worker_ = true;
    if (window_ == nullptr || worker_ != nullptr ||
        glfwGetWindowAttrib(window_, GLFW_CLIENT_API) != GLFW_OPENGL_API)
        return;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    worker_ = glfwCreateWindow(1, 1, "", nullptr, window_);
}

render::WindowCallbacks Window::opengl_callbacks() {
    if (allows_worker_)
        allow_worker();

    // Waiting for a display that is slower than the game would only cost pictures.
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(mode != nullptr && static_cast<float>(mode->refreshRate + 1) >= options_.rate);

    return {
        .user = this,
        .make_current =
            [](void* user, render::Context context) {
                const Window& self = *static_cast<Window*>(user);
                GLFWwindow* wanted = context == render::Context::main     ? self.window_
                                     : context == render::Context::worker ? self.worker_
                                                                          : nullptr;
                glfwMakeContextCurrent(wanted);
                return glfwGetCurrentContext() == wanted &&
                       (wanted != nullptr || context == render::Context::none);
            },
        .get_proc_address =
            [](void*, const char* name) {
                return reinterpret_cast<void*>(glfwGetProcAddress(name));
            },
        .swap_buffers = [](void* user) { glfwSwapBuffers(static_cast<Window*>(user)->window_); }};
}

render::WindowCallbacks Window::vulkan_callbacks() {
    std::uint32_t count = 0;
    const char** extensions = glfwGetRequiredInstanceExtensions(&count);
    if (extensions == nullptr)
        throw glfw_failure("no Vulkan driver can draw to a window");
    return {.user = this,
            .instance_extensions = {extensions, count},
            .create_surface = [](void* user, void* instance, void* surface) -> std::int32_t {
                return glfwCreateWindowSurface(static_cast<VkInstance>(instance),
                                               static_cast<Window*>(user)->window_, nullptr,
                                               static_cast<VkSurfaceKHR*>(surface));
            }};
}

void Window::wait(double seconds) {
    if (window_ == nullptr)
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    else if (seconds > 0 && events_.empty())
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}

void Window::wake() const {
    if (started_)
        glfwPostEmptyEvent();
}

bool Window::is_closing() const {
    return window_ != nullptr && glfwWindowShouldClose(window_) == GLFW_TRUE;
}

render::Size Window::size() const {
    int width = 0;
    int height = 0;
    if (window_ != nullptr && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE)
        glfwGetFramebufferSize(window_, &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

float Window::display_scale() const {
    float scale = 1;
    if (window_ != nullptr)
        glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale;
}

bool Window::is_fullscreen() const {
    return window_ != nullptr && glfwGetWindowMonitor(window_) != nullptr;
}

void Window::set_fullscreen(bool fullscreen) {
    if (window_ == nullptr || fullscreen == is_fullscreen())
        return;
    auto& [x, y, width, height] = windowed_place_;
    if (!fullscreen) {
        glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(window_, &x, &y);
    glfwGetWindowSize(window_, &width, &height);
    GLFWmonitor* monitor = monitor_under(windowed_place_);
    if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr)
        glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, GLFW_DONT_CARE);
}

void Window::set_title(const std::string& title) {
    if (window_ != nullptr && title != options_.title)
        glfwSetWindowTitle(window_, title.c_str());
    options_.title = title;
}

} // namespace afterglow::desktop
