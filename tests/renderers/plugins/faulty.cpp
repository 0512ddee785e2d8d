// A plugin that passes everything on to `gl`, but for the fault that the variable FAULT names.
#include "afterglow/render/plugin_export.hpp"

#include <cstdlib>

namespace {

using namespace afterglow::render;

bool has_fault(std::string_view name) {
    const char* fault = std::getenv("FAULT");
    return fault != nullptr && fault == name;
}

class FaultyRenderer {
public:
    static constexpr const char* description = "Goes wrong on purpose";
    static constexpr WindowKind window = WindowKind::opengl;
    struct Program {
        void* wrapped = nullptr;
    };

    static Device probe(const Host& host) { return FaultyRenderer(host).device(); }

    explicit FaultyRenderer(const Host& host) : gl_(*host.find_plugin(host.user, "gl")) {
        gl_.open(&host, &wrapped_, &device_, &message_);
        device_.software = !has_fault("claims hardware");
    }
    ~FaultyRenderer() { gl_.close(wrapped_); }

    Device device() const { return device_; }
    std::unique_ptr<Program> prepare(List<Pass> passes) {
        auto program = std::make_unique<Program>();
        Message message;
        gl_.prepare(wrapped_, passes, &program->wrapped, &message);
        return program;
    }
    void release(std::unique_ptr<Program> program) { gl_.release(wrapped_, program->wrapped); }

    void draw(Program* program, Frame frame, std::uint8_t* picture) {
        if (has_fault("always lost") || (has_fault("lost at times") && ++frames_ == 4))
            throw DeviceLost("unplugged");
        if (has_fault("no overlay"))
            frame.overlay = {};
        gl_.draw(wrapped_, program != nullptr ? program->wrapped : nullptr, &frame, picture,
                 &message_);
    }
    void wait() { gl_.wait(wrapped_, &message_); }
    float device_milliseconds() { return gl_.device_milliseconds(wrapped_); }

private:
    const Plugin& gl_;
    void* wrapped_ = nullptr;
    Device device_;
    Message message_;
    int frames_ = 0;
};

} // namespace

AFTERGLOW_EXPORT_RENDERER(FaultyRenderer)
