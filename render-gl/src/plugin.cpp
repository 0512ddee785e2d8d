// The OpenGL renderer: the order of a frame, and the plugin's entry point.
#include "compositor.hpp"
#include "scene.hpp"

#include "afterglow/render/plugin_export.hpp"

namespace afterglow::render::gl {
namespace {

/// Holds the worker context on this thread.
class WorkerScope {
public:
    explicit WorkerScope(const Driver& driver) : driver_(driver) {
        if (!driver_.make_current(Context::worker))
            throw std::runtime_error("an OpenGL context cannot be made current");
    }
    ~WorkerScope() {
        glFinish(); // Only then may the other context use what was made.
        driver_.make_current(Context::none);
    }
    WorkerScope(const WorkerScope&) = delete;
    WorkerScope& operator=(const WorkerScope&) = delete;

private:
    const Driver& driver_;
};

void read_pixels(Size size, std::uint8_t* picture) {
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture);
    const std::size_t row = std::size_t{size.width} * 4;
    for (std::size_t y = 0; y < size.height / 2; ++y) {
        std::swap_ranges(picture + y * row, picture + (y + 1) * row,
                         picture + (size.height - 1 - y) * row);
    }
}

class OpenGlRenderer {
public:
    static constexpr const char* description = "OpenGL, with the scene as a fragment shader";
    static constexpr WindowKind window = WindowKind::opengl;
    using Program = CompiledProgram;

    static Device probe(const Host& /*host*/) { return Driver({}).device; }

    explicit OpenGlRenderer(const Host& host) : window_(host.window), driver_(host) {
        glDisable(GL_DITHER);
    }
    ~OpenGlRenderer() { driver_.resume(); }
    OpenGlRenderer(const OpenGlRenderer&) = delete;
    OpenGlRenderer& operator=(const OpenGlRenderer&) = delete;

    Device device() const { return driver_.device; }

    std::unique_ptr<Program> prepare(List<Pass> passes) {
        std::optional<WorkerScope> worker;
        if (driver_.on_drawing_thread())
            driver_.resume();
        else
            worker.emplace(driver_);
        return std::make_unique<Program>(passes, driver_);
    }

    void release(std::unique_ptr<Program> program) {
        driver_.resume();
        program.reset();
    }

    void draw(Program* program, const Frame& frame, std::uint8_t* picture) {
        driver_.resume();
        turn_ = (turn_ + 1) % slots_.size();
        FrameSlot& slot = slots_[turn_];
        finish(slot);
        textures_.update(frame.textures);
        if (frame.clear_targets)
            scene_.clear_targets();
        slot.timed = program != nullptr && driver_.desktop;
        if (slot.timed)
            glBeginQuery(GL_TIME_ELAPSED, slot.timer);
        if (program != nullptr)
            scene_.run(*program, frame, textures_, slot);
        if (slot.timed)
            glEndQuery(GL_TIME_ELAPSED);
        if (frame.present)
            present(frame, picture, slot);
        if (driver_.desktop)
            slot.fence.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
        check_errors();
    }

    void wait() {
        driver_.resume();
        if (!driver_.desktop)
            glFinish();
        for (std::size_t later = 1; later <= slots_.size(); ++later)
            finish(slots_[(turn_ + later) % slots_.size()]);
        check_errors();
    }

    float device_milliseconds() const { return milliseconds_; }

private:
    /// Waits until the device is done with a slot's frame, and takes its time.
    void finish(FrameSlot& slot) {
        constexpr GLuint64 one_second = 1'000'000'000;
        while (slot.fence)
            if (glClientWaitSync(slot.fence.get(), 0, one_second) != GL_TIMEOUT_EXPIRED)
                slot.fence.reset();
        if (std::exchange(slot.timed, false)) {
            GLuint64 nanoseconds = 0;
            glGetQueryObjectui64v(slot.timer, GL_QUERY_RESULT, &nanoseconds);
            milliseconds_ = static_cast<float>(nanoseconds) * 1e-6F;
        }
    }

    void present(const Frame& frame, std::uint8_t* picture, FrameSlot& slot) {
        if (picture == nullptr && window_ != nullptr) {
            compositor_.compose(0, scene_.shown(), frame, textures_, slot);
            window_->swap_buffers(window_->user);
            return;
        }
        if (is_finished_picture(scene_.shown().size, frame)) {
            glBindFramebuffer(GL_READ_FRAMEBUFFER, scene_.shown().framebuffer);
        } else {
            if (!output_ || output_->size != frame.output)
                output_.emplace(frame.output, screen_format(driver_));
            compositor_.compose(output_->framebuffer, scene_.shown(), frame, textures_, slot);
        }
        if (picture != nullptr)
            read_pixels(frame.output, picture);
    }

    const WindowCallbacks* window_;
    Driver driver_;
    Textures textures_;
    Scene scene_{driver_};
    Compositor compositor_{driver_};
    std::optional<RenderTarget> output_; ///< Stands in for the window.
    std::array<FrameSlot, 2> slots_;
    std::size_t turn_ = 0;
    float milliseconds_ = 0;
};

} // namespace
} // namespace afterglow::render::gl

AFTERGLOW_EXPORT_RENDERER(afterglow::render::gl::OpenGlRenderer)
