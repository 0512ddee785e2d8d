// Contexts with no window, made through EGL. The renderer uses them as it does a window's.
#pragma once

#include "afterglow/render/plugin.hpp"

#include <memory>

namespace afterglow::render::gl {

class HeadlessContexts {
public:
    /// Takes OpenGL ES if a driver has no OpenGL 3.3. Throws if none has either.
    HeadlessContexts();
    HeadlessContexts(const HeadlessContexts&) = delete;
    HeadlessContexts& operator=(const HeadlessContexts&) = delete;

    /// They refer to this object. There are no buffers to swap.
    WindowCallbacks callbacks();

private:
    struct Destroy {
        void* display;
        void operator()(void* context) const;
    };
    using OwnedContext = std::unique_ptr<void, Destroy>;

    OwnedContext create(void* shared_with) const;
    bool make_current(Context context);

    void* display_ = nullptr;
    unsigned api_ = 0;
    OwnedContext main_;
    OwnedContext worker_; ///< Made when it is first asked for.
};

} // namespace afterglow::render::gl
