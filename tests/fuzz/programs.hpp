// What the fuzzers of scripts and of bytecode share: their seeds, and what a program must do.
#pragma once

#include "afterglow/vm/compiler.hpp"
#include "afterglow/vm/machine.hpp"
#include "fuzz/target.hpp"
#include "support/expectations.hpp"
#include "support/folders.hpp"
#include "support/small_host.hpp"

namespace afterglow::fuzz {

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
    constexpr std::uint32_t most_cells = 100'000; // A larger state only makes fuzzing slow.
    std::string shown;
    if (program->layout->total_cells > most_cells) {
        return shown;
    }
    State state(program->layout, 0);
    vm::Machine machine(program, host(),
                        {.backend = backend,
                         .context = &shown,
                         .print = [&](std::string_view line) { shown.append(line) += '\n'; },
                         .budget = 20'000});
    for (int tick = 0; tick < 4; ++tick) {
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
    if (vm::native_available()) {
        require(behaviour(program, vm::Backend::native) == expected, "native code differs");
    }
    const auto stored = vm::decode(vm::encode(*program, host()), host());
    require(behaviour(stored, vm::Backend::interpreter) == expected, "the stored form differs");
    require(!vm::list_bytecode(*program, host()).empty(), "there is no listing");
}

} // namespace afterglow::fuzz
