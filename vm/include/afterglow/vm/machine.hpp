// Runs a Program over a State, one tick at a time, interpreted or as native code.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/vm/program.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

namespace afterglow::vm {

/// How deep functions may recurse.
inline constexpr std::int32_t max_call_depth = 10'000;
/// The work that a tick may do, in units of about a nanosecond of the interpreter's time.
inline constexpr std::int64_t tick_budget = 2'000'000'000;
/// A tick that runs `start` blocks may do this many times as much.
inline constexpr std::int64_t start_budget_factor = 4;

enum class Backend : std::uint8_t { interpreter, native };

/// Whether this CPU can run Backend::native.
bool native_available();

struct MachineOptions {
    Backend backend = Backend::interpreter;
    bool wide = true;        ///< Run loops eight wide where the CPU has AVX2.
    void* context = nullptr; ///< Handed to the host's functions.
    std::function<void(std::string_view line)> print;
    std::function<void(const Diagnostic&)> warn;
    /// Called when a tick has begun and its scene is entered, before any of its statements.
    std::function<void(State&)> begun;
    std::int64_t budget = tick_budget;
    bool optimize = true; ///< Off only to test the optimizer against.
};

struct TickResult {
    /// With its place, and the call stack and values as notes. The tick was left half done.
    std::optional<Diagnostic> fault;
    bool quit = false;
};

class Machine {
public:
    /// `host` is the table that `program` was compiled with, and must outlive the machine.
    Machine(std::shared_ptr<const Program> program, const Host& host, MachineOptions options);
    ~Machine();
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;

    /// One whole tick, from State::begin_tick to State::end_tick, of any state that has the
    /// program's layout. Nothing but the state carries over from one tick to the next.
    TickResult tick(State& state);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace afterglow::vm
