// The two OpenGL contexts, which share their objects: one draws and one compiles. They are the
// window's, or else made through EGL with no display.
#pragma once

#include "afterglow/render/plugin.hpp"

#include <epoxy/egl.h>

#include <memory>
#include <thread>

namespace afterglow::render::gl {

class Contexts {
public:
    /// Leaves the main context current.
    explicit Contexts(const WindowCallbacks* window);
    ~Contexts();
    Contexts(const Contexts&) = delete;
    Contexts& operator=(const Contexts&) = delete;

    void make_current(Context context);
    /// Makes sure that the main context is current, as a thread may have several headless ones.
    void resume();
    bool on_drawing_thread() const { return std::this_thread::get_id() == drawing_thread_; }

private:
    struct Destroy {
        EGLDisplay display;
        void operator()(EGLContext context) const { eglDestroyContext(display, context); }
    };
    using OwnedContext = std::unique_ptr<void, Destroy>;

    OwnedContext create(EGLContext shared_with) const;
    bool switch_to(Context context);

    const WindowCallbacks* window_;
    std::thread::id drawing_thread_ = std::this_thread::get_id();
    EGLDisplay display_ = EGL_NO_DISPLAY;
    OwnedContext main_;
    OwnedContext worker_;
};

/// What the current context draws with. Throws if it is too old.
Device describe_device();

} // namespace afterglow::render::gl
