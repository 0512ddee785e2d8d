// The processor's floating-point mode, which a driver or a program that embeds us may have changed.
#pragma once

#include <cstdint>

namespace afterglow {

/// Sets this thread's mode while it lives. Every mode rounds to nearest and traps nothing.
class FloatMode {
public:
    FloatMode(const FloatMode&) = delete;
    FloatMode& operator=(const FloatMode&) = delete;

protected:
    explicit FloatMode(bool flushes);
    ~FloatMode();

private:
    std::uint64_t previous_;
};

/// Plain IEEE 754, subnormals included, which is the one mode that every processor has. Ticks run
/// and constants are folded in it; tiny_numbers.hpp keeps subnormals from the script.
struct TickFloatMode : FloatMode {
    TickFloatMode() : FloatMode(false) {}
};

/// Subnormals count as zero, where the processor can do that. Results differ between processors.
struct FlushingFloatMode : FloatMode {
    FlushingFloatMode() : FloatMode(true) {}
};

/// Those two as values of x86's MXCSR. The flags of past exceptions are all set, since nothing
/// reads them and some processors are slow to set one.
inline constexpr std::uint32_t x86_tick_mode = 0x1fbf;
inline constexpr std::uint32_t x86_flushing_mode = 0x9fff;

} // namespace afterglow
