// The contract between the engine and a renderer: a shared module named afterglow-render-NAME.so
// that exports one C function, which returns one table. plugin_export.hpp makes both from a class.
#pragma once

#include "afterglow/render/frame.hpp"

namespace afterglow::render {

/// Changes whenever anything in this header, frame.hpp or llvmpipe.hpp does.
constexpr std::uint32_t plugin_version = 4;
constexpr const char* plugin_entry_name = "afterglow_renderer_plugin";

/// Text for the user, ended by a zero.
struct Message {
    char text[1024] = {};
};

enum class Status : std::uint32_t {
    ok,
    failed, ///< The message says why.
    lost,   ///< The device is gone. The engine closes the renderer and opens it again.
};

enum class WindowKind : std::uint32_t {
    opengl, ///< With a context of OpenGL 3.3 core or OpenGL ES 3.0, or later.
    vulkan, ///< With no context.
    own,    ///< None: the plugin shows its pictures by itself. Used only when asked for by name.
};

/// A window needs a worker, which shares its objects with the main context, only if the engine
/// is to call Plugin::prepare on another thread.
enum class Context : std::uint32_t { none, main, worker };

/// The engine's window. Only the functions for the plugin's WindowKind are set.
struct WindowCallbacks {
    void* user = nullptr;

    /// Makes a context current on the calling thread. Returns whether it could.
    bool (*make_current)(void* user, Context context) = nullptr;
    /// An OpenGL function of the current context, or null.
    void* (*get_proc_address)(void* user, const char* name) = nullptr;
    void (*swap_buffers)(void* user) = nullptr;

    List<const char*> instance_extensions;
    /// Takes a VkInstance and fills in a VkSurfaceKHR, which the plugin destroys. Gives a VkResult.
    std::int32_t (*create_surface)(void* user, void* instance, void* surface) = nullptr;
};

struct Plugin;

/// What the engine lends to a plugin. It lasts until the renderer is closed.
struct Host {
    const WindowCallbacks* window = nullptr; ///< Null when headless, and for WindowKind::own.
    void* user = nullptr;
    /// For a plugin that wraps another: the table of the one so named, or null.
    const Plugin* (*find_plugin)(void* user, const char* name) = nullptr;
    bool offers_llvmpipe = false; ///< Whether the plugin may ask for the extension of llvmpipe.hpp.
};

struct Device {
    char name[256] = {};
    bool software = false;
    Language language = Language::glsl;
    bool quad_operations = false; ///< Whether SPIR-V may use GL_KHR_shader_subgroup_quad.
    bool llvmpipe = false;        ///< Asks for that extension. Leave it off to ignore it wholly.
    std::uint32_t max_image_side = 0;
    std::uint32_t max_buffer_texels = 0;
    std::uint32_t max_pass_inputs = max_inputs;
};

/// What a plugin with a display of its own knows of it.
struct Display {
    Size size;             ///< The output that suits it. Empty if any does.
    const char* keys = ""; ///< Those held now, as scripts name them: "KEY_LEFT KEY_SPACE".
    bool closed = false;   ///< The player has asked to leave.
};

/// No function throws. All are called on the thread that opened the renderer, but for `prepare`.
struct Plugin {
    std::uint32_t version = plugin_version; ///< First in every version.
    const char* description = "";
    WindowKind window = WindowKind::own;

    /// Describes the device that `open` would use, as cheaply as it can.
    Status (*probe)(const Host* host, Device* device, Message* message) = nullptr;
    Status (*open)(const Host* host, void** renderer, Device* device, Message* message) = nullptr;
    /// Every program has been released by then.
    void (*close)(void* renderer) = nullptr;

    /// May be called on another thread, one call at a time, while frames are being drawn.
    Status (*prepare)(void* renderer, List<Pass> passes, void** program,
                      Message* message) = nullptr;
    /// The device may still be drawing with the program.
    void (*release)(void* renderer, void* program) = nullptr;

    /// Waits for the device only when that is frames behind. `program` is null if no passes run.
    /// If `picture` is not null the output goes there and not to the window: four bytes a
    /// pixel (red, green, blue and one that is ignored), top row first.
    Status (*draw)(void* renderer, void* program, const Frame* frame, std::uint8_t* picture,
                   Message* message) = nullptr;
    /// Returns when the device has finished every frame.
    Status (*wait)(void* renderer, Message* message) = nullptr;
    /// The device's time for the latest 3D layer and passes that it has finished. 0 if unknown.
    float (*device_milliseconds)(void* renderer) = nullptr;

    /// Null but for WindowKind::own. Called before each frame; `keys` lasts until the next call.
    void (*poll)(void* renderer, Display* display) = nullptr;
};

using PluginEntry = const Plugin* (*)();

} // namespace afterglow::render
