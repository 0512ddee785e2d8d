#include "afterglow/render/renderer.hpp"

#include "loader/choice.hpp"
#include "loader/prepared_passes.hpp"
#include "loader/validation.hpp"

#include <fmt/core.h>

#include <shared_mutex>

namespace afterglow::render {

class Renderer::Session {
public:
    explicit Session(RendererOptions given)
        : options(std::move(given)), catalog(options.plugins),
          chosen(choose_plugin(catalog, options)), table(chosen.plugin->table()),
          device(chosen.plugin->device()) {}

    OpenPlugin& plugin() const {
        if (!chosen.plugin)
            throw Error("the graphics device is gone");
        return *chosen.plugin;
    }

    /// Runs `action` on the plugin, and again on a fresh opening whenever the device is lost.
    template <typename Action>
    void surviving_loss(const Action& action) {
        for (;;) {
            try {
                action(plugin());
                return;
            } catch (const LostError& loss) {
                reopen(loss.diagnostic().message);
            }
        }
    }

    void draw(const Program& program, Frame frame, std::uint8_t* picture) {
        frame.run_passes = frame.run_passes && program && !frame.scene.empty();
        frame.present = frame.present && !frame.output.empty();
        validate_frame(frame, frame.run_passes ? &program->plan : nullptr, device);
        surviving_loss([&](OpenPlugin& open) {
            open.draw(frame.run_passes ? program : nullptr, frame, picture);
        });
        if (++frames_since_loss > frames_until_stable)
            recent_losses = 0;
    }

    RendererOptions options;
    PluginCatalog catalog;
    ChosenPlugin chosen;
    const Plugin& table;
    const Device device;
    std::shared_mutex reopening;

private:
    static constexpr int max_recent_losses = 3;
    static constexpr std::uint64_t frames_until_stable = 600;

    void reopen(const std::string& reason) {
        const std::scoped_lock lock(reopening);
        chosen.plugin.reset();
        frames_since_loss = 0;
        if (++recent_losses > max_recent_losses) {
            throw Error(fmt::format("the graphics device keeps being lost: {}", reason),
                        "a shader that runs too long can cause this; try a lower --scale");
        }
        if (options.notify)
            options.notify(fmt::format("the graphics device was lost ({}); restarting", reason));
        chosen.plugin = open_named(catalog, chosen.name, options);
    }

    int recent_losses = 0;
    std::uint64_t frames_since_loss = 0;
};

Renderer::Renderer(RendererOptions options)
    : session_(std::make_unique<Session>(std::move(options))) {}

Renderer::~Renderer() = default;

const std::string& Renderer::name() const {
    return session_->chosen.name;
}

const Device& Renderer::device() const {
    return session_->device;
}

WindowKind Renderer::window_kind() const {
    return session_->table.window;
}

Program Renderer::prepare(List<Pass> passes) {
    validate_passes(passes, session_->device);
    Program program = std::make_shared<PreparedPasses>(passes);
    try {
        const std::shared_lock lock(session_->reopening);
        session_->plugin().prepare(program);
    } catch (const LostError&) {
        // The next frame meets the same loss, and compiles the program on the new device.
        return program;
    }
    return program;
}

void Renderer::draw(const Program& program, const Frame& frame) {
    session_->draw(program, frame, nullptr);
}

void Renderer::read(const Frame& frame, Picture& picture) {
    Frame still = frame;
    still.clear_targets = false;
    still.present = true;
    validate_frame(still, nullptr, session_->device);
    picture.size = frame.output;
    picture.pixels.resize(frame.output.area() * 4);
    session_->draw(nullptr, still, picture.pixels.empty() ? nullptr : picture.pixels.data());
    for (std::size_t alpha = 3; alpha < picture.pixels.size(); alpha += 4)
        picture.pixels[alpha] = 255;
}

void Renderer::wait() {
    session_->surviving_loss([](OpenPlugin& open) { open.wait(); });
}

float Renderer::device_milliseconds() {
    return session_->plugin().device_milliseconds();
}

Display Renderer::poll() {
    return session_->plugin().poll();
}

} // namespace afterglow::render
