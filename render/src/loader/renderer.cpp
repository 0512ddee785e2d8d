#include "afterglow/render/renderer.hpp"

#include "loader/choice.hpp"
#include "loader/validation.hpp"

#include <fmt/core.h>

namespace afterglow::render {

Renderer::Renderer(RendererOptions options)
    : options_(std::move(options)), catalog_(options_.plugins),
      plugin_(choose_plugin(catalog_, options_)), name_(plugin_->name()),
      device_(plugin_->device()), window_kind_(catalog_.load(name_).window) {}

Renderer::~Renderer() = default;

OpenPlugin& Renderer::plugin() const {
    if (!plugin_)
        throw Error("the graphics device is gone");
    return *plugin_;
}

template <typename Action>
void Renderer::surviving_loss(const Action& action) {
    for (;;) {
        try {
            return action();
        } catch (const LostError& loss) {
            reopen(loss.diagnostic().message);
        }
    }
}

void Renderer::reopen(const std::string& reason) {
    constexpr int max_recent_losses = 3;
    const std::scoped_lock lock(reopening_);
    plugin_.reset();
    frames_since_loss_ = 0;
    if (++recent_losses_ > max_recent_losses) {
        throw Error(fmt::format("the graphics device keeps being lost: {}", reason),
                    "a shader that runs too long can cause this; try a lower --scale");
    }
    if (options_.notify)
        options_.notify(fmt::format("the graphics device was lost ({}); restarting", reason));
    plugin_ = std::make_unique<OpenPlugin>(catalog_, name_, options_);
}

Program Renderer::prepare(List<Pass> passes) {
    validate_passes(passes, device_);
    Program program = std::make_shared<const ProgramPlan>(passes);
    try {
        const std::shared_lock lock(reopening_);
        plugin().prepare(program);
    } catch (const LostError&) {
        // The next frame meets the same loss, and compiles the program on the new device.
        return program;
    }
    return program;
}

void Renderer::submit(const Program& program, Frame frame, std::uint8_t* picture) {
    constexpr std::uint64_t frames_until_stable = 600;
    frame.run_passes = frame.run_passes && program && !frame.scene.empty();
    frame.present = frame.present && !frame.output.empty();
    validate_frame(frame, frame.run_passes ? program.get() : nullptr, device_);
    surviving_loss([&] { plugin().draw(frame.run_passes ? program : nullptr, frame, picture); });
    if (++frames_since_loss_ > frames_until_stable)
        recent_losses_ = 0;
}

void Renderer::draw(const Program& program, const Frame& frame) {
    submit(program, frame, nullptr);
}

void Renderer::read(const Frame& frame, Picture& picture) {
    Frame still = frame;
    still.clear_targets = false;
    still.present = true;
    validate_frame(still, nullptr, device_); // Before any memory is set aside for its size.
    picture.size = frame.output;
    picture.pixels.resize(frame.output.area() * 4);
    submit(nullptr, still, picture.pixels.empty() ? nullptr : picture.pixels.data());
    for (std::size_t alpha = 3; alpha < picture.pixels.size(); alpha += 4)
        picture.pixels[alpha] = 255;
}

void Renderer::wait() {
    surviving_loss([&] { plugin().wait(); });
}

float Renderer::device_milliseconds() {
    return plugin().device_milliseconds();
}

Display Renderer::poll() {
    return plugin().poll();
}

} // namespace afterglow::render
