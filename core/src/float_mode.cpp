#include "afterglow/core/float_mode.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace afterglow {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t tick_mode = x86_tick_mode;
constexpr std::uint64_t flushing_mode = x86_flushing_mode;

std::uint64_t read_mode() {
    return _mm_getcsr();
}

void write_mode(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
}
#elif defined(__aarch64__)
constexpr std::uint64_t tick_mode = 0;
constexpr std::uint64_t flushing_mode = 1 << 24;

std::uint64_t read_mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void write_mode(std::uint64_t mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode));
}
#else
// WebAssembly has only the one mode.
constexpr std::uint64_t tick_mode = 0;
constexpr std::uint64_t flushing_mode = 0;

std::uint64_t read_mode() {
    return tick_mode;
}

void write_mode(std::uint64_t) {}
#endif

} // namespace

FloatMode::FloatMode(bool flushes) : previous_(read_mode()) {
    write_mode(flushes ? flushing_mode : tick_mode);
}

FloatMode::~FloatMode() {
    write_mode(previous_);
}

} // namespace afterglow
