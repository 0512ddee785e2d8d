// A running renderer plugin, as the rest of the engine uses it. This is the one place that checks
// what goes into a plugin, turns its failures into Errors and brings back a lost device.
#pragma once

#include "afterglow/render/frame_plan.hpp"
#include "afterglow/render/plugin_catalog.hpp"

#include <functional>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

namespace afterglow::render {

/// RGBA, top row first.
struct Picture {
    Size size;
    std::vector<std::uint8_t> pixels;
};

struct RendererOptions {
    /// Empty for the first that works, hardware before software. With ":plain" after it, the plugin
    /// is offered no extension, and so takes the path that it takes on a graphics card.
    std::string name;
    /// Empty when headless. Replaces any window that it made before with one of that kind, or
    /// throws an Error. The window must outlive the Renderer. For WindowKind::own it only closes
    /// the earlier window, and its result is not used.
    std::function<WindowCallbacks(WindowKind kind)> make_window;
    /// Takes a line for the user: that a renderer was passed over, or that the device was lost.
    std::function<void(const std::string& line)> notify;
    std::vector<PluginSource> plugins = find_plugins();
};

/// Passes that are ready to run, and from which they are compiled again after a lost device. It may
/// be dropped on any thread, and may outlive its Renderer.
using Program = std::shared_ptr<const ProgramPlan>;

class OpenPlugin;

/// Every function may throw an Error. Only `prepare` and `device` may be called on other threads.
class Renderer {
public:
    explicit Renderer(RendererOptions options);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    const std::string& name() const { return name_; }
    const Device& device() const { return device_; }
    WindowKind window_kind() const { return window_kind_; }

    /// Copies the passes and returns when the driver has compiled them. On another thread it
    /// does not hold up `draw`. Targets keep their contents when another program is drawn.
    Program prepare(List<Pass> passes);

    /// Does not wait for the device. With no program no passes run.
    void draw(const Program& program, const Frame& frame);
    /// The last shown image under this frame's overlay, at `frame.output`. Runs no passes.
    void read(const Frame& frame, Picture& picture);
    /// Returns when the device has finished every frame.
    void wait();
    /// The device's time for the latest 3D layer and passes that it has finished. 0 if unknown.
    float device_milliseconds();

    /// The size and keys of a plugin's own display. For other plugins, a default Display.
    Display poll();

private:
    OpenPlugin& plugin() const;
    void submit(const Program& program, Frame frame, std::uint8_t* picture);
    /// Runs `action`, and again on a fresh opening of the plugin whenever the device is lost.
    template <typename Action>
    void surviving_loss(const Action& action);
    void reopen(const std::string& reason);

    RendererOptions options_;
    PluginCatalog catalog_;
    std::unique_ptr<OpenPlugin> plugin_; ///< Null if it could not be opened again.
    std::shared_mutex reopening_;
    const std::string name_;
    const Device device_;
    const WindowKind window_kind_;
    int recent_losses_ = 0;
    std::uint64_t frames_since_loss_ = 0;
};

} // namespace afterglow::render
