#include "afterglow/core/float_mode.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace afterglow {
namespace {

#if defined(__x86_64__)
// MXCSR: flush to zero, every exception masked, denormals are zero.
constexpr std::uint64_t tick_mode = 0x9fc0;

std::uint64_t read_mode() {
    return _mm_getcsr();
}

void write_mode(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
}
#elif defined(__aarch64__)
// FPCR: flush to zero.
constexpr std::uint64_t tick_mode = 1 << 24;

std::uint64_t read_mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void write_mode(std::uint64_t mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode));
}
#else
#error "Afterglow does not know how to flush denormals on this CPU."
#endif

} // namespace

TickFloatMode::TickFloatMode() : previous_(read_mode()) {
    write_mode(tick_mode);
}

TickFloatMode::~TickFloatMode() {
    write_mode(previous_);
}

} // namespace afterglow
