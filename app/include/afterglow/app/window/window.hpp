// The window, its keyboard and mouse, and the gamepads. This is all that knows of GLFW.
#pragma once

#include "afterglow/core/input.hpp"
#include "afterglow/render/plugin.hpp"

#include <variant>

struct GLFWwindow;

namespace afterglow::app {

struct ButtonEvent {
    Button button = 0;
    bool held = false;
    bool repeat = false;
    bool shift = false;
    bool alt = false;
};
struct CharacterEvent {
    char32_t character = 0;
};
/// In pixels, from the top left corner.
struct PointerEvent {
    float x = 0;
    float y = 0;
};
struct WheelEvent {
    float notches = 0;
};
/// The window needs drawing again, as when it is resized or uncovered.
struct DamageEvent {};
using WindowEvent =
    std::variant<ButtonEvent, CharacterEvent, PointerEvent, WheelEvent, DamageEvent>;

/// One gamepad, as it reports itself.
struct GamepadReading {
    std::array<bool, 16> buttons{}; ///< From PAD_A on. The two triggers are left out.
    std::array<float, 2> stick{};   ///< With y up.
    std::array<float, 2> aim{};
    std::array<float, 2> triggers{}; ///< From 0 to 1.
};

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
    std::vector<WindowEvent>& events() { return events_; }
    /// Every gamepad that is plugged in now.
    void read_gamepads(std::vector<GamepadReading>& readings) const;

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
    GLFWwindow* worker_ = nullptr; ///< Hidden: it holds the context that compiles shaders.
    std::array<int, 4> windowed_place_{};
    std::vector<WindowEvent> events_;
};

} // namespace afterglow::app
