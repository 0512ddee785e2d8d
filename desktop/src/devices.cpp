// GLFW's keys, mouse and gamepads in Afterglow's terms.
#include "afterglow/desktop/window.hpp"

#include "glfw.hpp"

namespace afterglow::desktop {
namespace {

/// GLFW names a key by its place on a US keyboard, as Afterglow does.
std::optional<Button> button_of_key(int key) {
    struct Run {
        int first;
        int last;
        Button button;
    };
    constexpr Run runs[] = {{GLFW_KEY_A, GLFW_KEY_Z, 'A'},
                            {GLFW_KEY_0, GLFW_KEY_9, '0'},
                            {GLFW_KEY_KP_0, GLFW_KEY_KP_9, key_numpad_0},
                            {GLFW_KEY_F1, GLFW_KEY_F12, key_f1}};
    for (const Run& run : runs)
        if (key >= run.first && key <= run.last)
            return static_cast<Button>(run.button + key - run.first);
    constexpr std::pair<int, std::string_view> others[] = {
        {GLFW_KEY_BACKSPACE, "KEY_BACKSPACE"},
        {GLFW_KEY_TAB, "KEY_TAB"},
        {GLFW_KEY_ENTER, "KEY_ENTER"},
        {GLFW_KEY_KP_ENTER, "KEY_ENTER"},
        {GLFW_KEY_ESCAPE, "KEY_ESCAPE"},
        {GLFW_KEY_SPACE, "KEY_SPACE"},
        {GLFW_KEY_PAGE_UP, "KEY_PAGE_UP"},
        {GLFW_KEY_PAGE_DOWN, "KEY_PAGE_DOWN"},
        {GLFW_KEY_END, "KEY_END"},
        {GLFW_KEY_HOME, "KEY_HOME"},
        {GLFW_KEY_LEFT, "KEY_LEFT"},
        {GLFW_KEY_UP, "KEY_UP"},
        {GLFW_KEY_RIGHT, "KEY_RIGHT"},
        {GLFW_KEY_DOWN, "KEY_DOWN"},
        {GLFW_KEY_INSERT, "KEY_INSERT"},
        {GLFW_KEY_DELETE, "KEY_DELETE"},
        {GLFW_KEY_LEFT_SHIFT, "KEY_LEFT_SHIFT"},
        {GLFW_KEY_RIGHT_SHIFT, "KEY_RIGHT_SHIFT"},
        {GLFW_KEY_LEFT_CONTROL, "KEY_LEFT_CONTROL"},
        {GLFW_KEY_RIGHT_CONTROL, "KEY_RIGHT_CONTROL"},
        {GLFW_KEY_LEFT_ALT, "KEY_LEFT_ALT"},
        {GLFW_KEY_RIGHT_ALT, "KEY_RIGHT_ALT"},
        {GLFW_KEY_SEMICOLON, "KEY_SEMICOLON"},
        {GLFW_KEY_EQUAL, "KEY_EQUAL"},
        {GLFW_KEY_COMMA, "KEY_COMMA"},
        {GLFW_KEY_MINUS, "KEY_MINUS"},
        {GLFW_KEY_PERIOD, "KEY_PERIOD"},
        {GLFW_KEY_SLASH, "KEY_SLASH"},
        {GLFW_KEY_GRAVE_ACCENT, "KEY_GRAVE"},
        {GLFW_KEY_LEFT_BRACKET, "KEY_LEFT_BRACKET"},
        {GLFW_KEY_BACKSLASH, "KEY_BACKSLASH"},
        {GLFW_KEY_RIGHT_BRACKET, "KEY_RIGHT_BRACKET"},
        {GLFW_KEY_APOSTROPHE, "KEY_APOSTROPHE"}};
    for (const auto& [other, name] : others)
        if (key == other)
            return find_button(name);
    return std::nullopt;
}

void add_event(GLFWwindow* window, const player::Event& event) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->events().push_back(event);
}

void add_button_event(GLFWwindow* window, Button button, int action, int modifiers) {
    add_event(window, player::ButtonEvent{button, action != GLFW_RELEASE, action == GLFW_REPEAT,
                                          (modifiers & GLFW_MOD_SHIFT) != 0,
                                          (modifiers & GLFW_MOD_ALT) != 0});
}

/// GLFW gives the pointer in points, which on a dense display may be several pixels.
void add_pointer_event(GLFWwindow* window, double x, double y) {
    int points = 0;
    int pixels = 0;
    glfwGetWindowSize(window, &points, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    const double density = points > 0 ? static_cast<double>(pixels) / points : 1;
    add_event(window, player::PointerEvent{static_cast<float>(x * density),
                                           static_cast<float>(y * density)});
}

} // namespace

void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int, int action, int modifiers) {
        if (const auto button = button_of_key(key))
            add_button_event(window, *button, action, modifiers);
    });
    glfwSetMouseButtonCallback(
        window_,
        [](GLFWwindow* window, int button, int action, int modifiers) {
            constexpr std::array buttons = {mouse_left, mouse_right, mouse_middle};
            if (button <= GLFW_MOUSE_BUTTON_MIDDLE)
                add_button_event(window, buttons[static_cast<std::size_t>(button)], action,
                                 modifiers);
        });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        add_event(window, player::CharacterEvent{character});
    });
    glfwSetCursorPosCallback(window_, add_pointer_event);
    glfwSetScrollCallback(
        window_,
        [](GLFWwindow* window, double, double notches) {
            add_event(window, player::WheelEvent{static_cast<float>(notches)});
        });
    glfwSetWindowRefreshCallback(
        window_, [](GLFWwindow* window) { add_event(window, player::DamageEvent{}); });
    glfwSetFramebufferSizeCallback(
        window_, [](GLFWwindow* window, int, int) { add_event(window, player::DamageEvent{}); });
}

void Window::read_gamepads(std::vector<player::GamepadReading>& readings) const {
    readings.clear();
    for (int joystick = 0; window_ != nullptr && joystick <= GLFW_JOYSTICK_LAST; ++joystick) {
        GLFWgamepadstate pad;
        if (glfwGetGamepadState(joystick, &pad) != GLFW_TRUE)
            continue;
        const auto held = [&](int button) { return pad.buttons[button] == GLFW_PRESS; };
        const auto pulled = [&](int axis) { return (pad.axes[axis] + 1) / 2; };
        readings.push_back(
            {.buttons = {held(GLFW_GAMEPAD_BUTTON_A), held(GLFW_GAMEPAD_BUTTON_B),
                         held(GLFW_GAMEPAD_BUTTON_X), held(GLFW_GAMEPAD_BUTTON_Y),
                         held(GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER),
                         held(GLFW_GAMEPAD_BUTTON_LEFT_BUMPER), false, false,
                         held(GLFW_GAMEPAD_BUTTON_DPAD_UP), held(GLFW_GAMEPAD_BUTTON_DPAD_DOWN),
                         held(GLFW_GAMEPAD_BUTTON_DPAD_LEFT), held(GLFW_GAMEPAD_BUTTON_DPAD_RIGHT),
                         held(GLFW_GAMEPAD_BUTTON_START), held(GLFW_GAMEPAD_BUTTON_BACK),
                         held(GLFW_GAMEPAD_BUTTON_LEFT_THUMB),
                         held(GLFW_GAMEPAD_BUTTON_RIGHT_THUMB)},
             .stick = {pad.axes[GLFW_GAMEPAD_AXIS_LEFT_X], -pad.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]},
             .aim = {pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_X], -pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]},
             .triggers = {pulled(GLFW_GAMEPAD_AXIS_LEFT_TRIGGER),
                          pulled(GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER)}});
    }
}

} // namespace afterglow::desktop
