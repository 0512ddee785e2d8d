// The window, its keyboard and mouse, and the gamepads. This is all that knows of GLFW.
#pragma once

#include "afterglow/player/events.hpp"
#include "afterglow/render/plugin.hpp"

struct GLFWwindow;

namespace afterglow::desktop {

struct WindowOptions {
    std::string title;
    render::Size size;
    bool follows_display_scale = true; ///< `size` grows on a dense display.
    bool fullscreen = false;
    float rate = 60;
};

/// Until `open` has made a window, and for a renderer that needs none, it has no size or events.
class Window {
public:
    explicit Window(WindowOptions options) : options_(std::move(options)) {}
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// For RendererOptions::make_window.
    render::WindowCallbacks open(render::WindowKind kind);
    /// Call before a shader is prepared on another thread. For OpenGL that takes a second context,
    /// which is as slow to make as the first.
    void allow_worker();

    /// Waits that long at most for something to happen, and adds what did to events().
    void wait(double seconds);
    /// Ends a wait. May be called on any thread.
    void wake() const;
    std::vector<player::Event>& events() { return events_; }
    /// Every gamepad that is plugged in now.
    void read_gamepads(std::vector<player::GamepadReading>& readings) const;

    bool is_closing() const;
    /// In pixels. Empty while minimized.
    render::Size size() const;
    /// Pixels to a point, for the size of tools.
    float display_scale() const;
    bool is_fullscreen() const;
    void set_fullscreen(bool fullscreen);
    void set_title(const std::string& title);

private:
    void close();
    void listen();
    render::WindowCallbacks opengl_callbacks();
    render::WindowCallbacks vulkan_callbacks();

    WindowOptions options_;
    bool started_ = false;
    bool allows_worker_ = false;
    GLFWwindow* window_ = nullptr;
    GLFWwindow* worker_ = nullptr;        ///< Hidden: it holds the context that compiles shaders.
    std::array<int, 4> windowed_place_{}; ///< x, y, width and height, to return to from fullscreen.
    std::vector<player::Event> events_;
};

} // namespace afterglow::desktop
