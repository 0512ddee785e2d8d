// The driver's contexts, and what it can do. The renderer keeps to OpenGL ES 3.0, which is also
// WebGL 2, except where one of the flags below allows more.
#pragma once

#include "headless.hpp"

#include <optional>
#include <thread>

namespace afterglow::render::gl {

class Driver {
public:
    /// Leaves the main context current. Throws if it is too old.
    explicit Driver(const Host& host);
    ~Driver();
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

    /// Loads the functions too, for the calling thread. Returns whether it could.
    bool make_current(Context context) const;
    /// Makes sure that the main context is current, as a thread may have several headless ones.
    void resume() const;
    bool on_drawing_thread() const { return std::this_thread::get_id() == drawing_thread_; }

    Device device;
    std::uint32_t version = 0; ///< 33 is 3.3.
    bool desktop = false;      ///< It has timers, and fences that may be waited for.
    bool clip_control = false;
    bool filters_full_floats = false;

private:
    void describe(bool offers_llvmpipe);

    std::optional<HeadlessContexts> headless_;
    WindowCallbacks window_;
    std::thread::id drawing_thread_ = std::this_thread::get_id();
};

} // namespace afterglow::render::gl
