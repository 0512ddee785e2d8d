// What the fuzzers that run programs share: their seeds, and what a program must do.
#pragma once

#include "afterglow/vm/compiler.hpp"
#include "afterglow/vm/machine.hpp"
#include "fuzz/target.hpp"
#include "support/expectations.hpp"
#include "support/folders.hpp"
#include "support/small_host.hpp"

namespace afterglow::fuzz {

inline constexpr int few_ticks = 4;
inline constexpr std::int64_t small_budget = 20'000;

/// A larger state only makes fuzzing slow.
inline bool is_small(const vm::Program& program) {
    return program.layout->total_cells <= 100'000;
}

inline const vm::Host& host() {
    static const vm::Host table = test::small_host();
    return table;
}

inline std::vector<std::filesystem::path> seed_scripts() {
    return test::find_scripts(test::source_folder() / "tests/scripts");
}

/// All that a few ticks show of a program: its output, whether it faults, and its state.
inline std::string behaviour(const std::shared_ptr<const vm::Program>& program,
                             vm::Backend backend) {
    std::string shown;
    if (!is_small(*program))
        return shown;
    State state(program->layout, 0);
    vm::Machine machine(program, host(),
                        {.backend = backend,
                         .context = &shown,
                         .print = [&](std::string_view line) { shown.append(line) += '\n'; },
                         .budget = small_budget});
    for (int tick = 0; tick < few_ticks; ++tick) {
        if (machine.tick(state).fault) {
            shown += "fault\n";
            break;
        }
    }
    return shown + std::to_string(state_hash(state));
}

/// Requires that it runs alike interpreted, as native code, and after being stored and read back.
inline void exercise(const std::shared_ptr<const vm::Program>& program) {
    const std::string expected = behaviour(program, vm::Backend::interpreter);
    if (vm::native_available())
        require(behaviour(program, vm::Backend::native) == expected, "native code differs");
    const auto stored = vm::decode(vm::encode(*program, host()), host());
    require(behaviour(stored, vm::Backend::interpreter) == expected, "the stored form differs");
    require(!vm::list_bytecode(*program, host()).empty(), "there is no listing");
}

} // namespace afterglow::fuzz
