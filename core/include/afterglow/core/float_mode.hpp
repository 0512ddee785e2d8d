// The floating-point mode in which a tick runs, and in which constants are folded.
#pragma once

#include <cstdint>

namespace afterglow {

/// While one lives, this thread rounds to nearest and treats denormals as zero.
class TickFloatMode {
public:
    TickFloatMode();
    ~TickFloatMode();
    TickFloatMode(const TickFloatMode&) = delete;
    TickFloatMode& operator=(const TickFloatMode&) = delete;

private:
    std::uint64_t previous_;
};

} // namespace afterglow
