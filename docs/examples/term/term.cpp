// A renderer that plays a game in a terminal. Another plugin draws, and this shows its read-back.
#include "terminal.hpp"

#include <afterglow/render/plugin_export.hpp>

namespace term {

using namespace afterglow::render;

/// Calls a function of the wrapped plugin, and passes its failure on.
template <typename Function, typename... Arguments>
void call(Function function, Arguments... arguments) {
    Message message;
    const Status status = function(arguments..., &message);
    if (status == Status::lost)
        throw DeviceLost(message.text);
    if (status != Status::ok)
        throw std::runtime_error(message.text);
}

/// The first of the engine's own plugins that can start.
const Plugin& plugin_to_wrap(const Host& host, Device& device) {
    for (const char* name : {"gl", "vk"}) {
        const Plugin* plugin = host.find_plugin(host.user, name);
        Message message;
        if (plugin != nullptr && plugin->probe(&host, &device, &message) == Status::ok)
            return *plugin;
    }
    throw std::runtime_error("it needs `gl` or `vk`, and neither can start");
}

class TerminalRenderer {
public:
    static constexpr const char* description = "Plays in a true-colour terminal";
    static constexpr WindowKind window = WindowKind::own;

    struct Program {
        void* wrapped = nullptr;
    };

    static Device probe(const Host& host) {
        Device device;
        plugin_to_wrap(host, device);
        return device;
    }

    explicit TerminalRenderer(const Host& host) : plugin_(plugin_to_wrap(host, device_)) {
        call(plugin_.open, &host, &wrapped_, &device_);
    }
    ~TerminalRenderer() { plugin_.close(wrapped_); }

    Device device() const { return device_; }

    std::unique_ptr<Program> prepare(List<Pass> passes) {
        auto program = std::make_unique<Program>();
        call(plugin_.prepare, wrapped_, passes, &program->wrapped);
        return program;
    }

    void release(std::unique_ptr<Program> program) { plugin_.release(wrapped_, program->wrapped); }

    void draw(Program* program, const Frame& frame, std::uint8_t* picture) {
        const bool for_terminal = frame.present && picture == nullptr;
        pixels_.resize(frame.output.area() * 4);
        call(plugin_.draw, wrapped_, program != nullptr ? program->wrapped : nullptr, &frame,
             for_terminal ? pixels_.data() : picture);
        if (for_terminal)
            terminal_.show(pixels_, frame.output);
    }

    void wait() { call(plugin_.wait, wrapped_); }
    float device_milliseconds() { return plugin_.device_milliseconds(wrapped_); }
    Display poll() { return terminal_.poll(); }

private:
    Device device_;
    const Plugin& plugin_;
    void* wrapped_ = nullptr;
    Terminal terminal_;
    std::vector<std::uint8_t> pixels_;
};

} // namespace term

AFTERGLOW_EXPORT_RENDERER(term::TerminalRenderer)
