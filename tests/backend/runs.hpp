// Runs a script in each way that the VM can, and records all that could differ between them.
#pragma once

#include "afterglow/vm/machine.hpp"

#include <array>
#include <string>
#include <vector>

namespace afterglow::test {

enum class Way : std::uint8_t { unoptimized, interpreted, scalar, wide };
inline constexpr std::array all_ways = {Way::unoptimized, Way::interpreted, Way::scalar, Way::wide};

/// A host with one entry of each kind: `note(x)`, `spent()`, `level()`, `scribble(array)`,
/// `age(item)`, `multiply_twice(a, b, c)`, `explode()` and the iterators `every_other(pool)` and
/// `with_square(pool, value)`.
const vm::Host& backend_host();

/// Throws an Error with the diagnostics if `source` has errors. Verifies the IR after every pass.
std::shared_ptr<const vm::Program> compile_source(const std::string& source);

struct Run {
    std::string log;                  ///< What was printed and noted, with warnings and faults.
    std::vector<std::uint32_t> cells; ///< The state after each tick, with all NaNs alike.
    int faults = 0;
};

/// Goes on after a fault, from the state that it left.
Run run_program(const std::shared_ptr<const vm::Program>& program, Way way, int ticks,
                std::int64_t budget = vm::tick_budget);

/// How `run` differs from `expected`, or nothing.
std::string difference(const Run& expected, const Run& run);

} // namespace afterglow::test
