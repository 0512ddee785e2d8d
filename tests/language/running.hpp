// Compiles and runs scripts against the small host.
#pragma once

#include "afterglow/vm/compiler.hpp"
#include "afterglow/vm/machine.hpp"
#include "support/expectations.hpp"

namespace afterglow::test {

const vm::Host& test_host();

struct Compiled {
    std::shared_ptr<const vm::Program> program;
    Diagnostics diagnostics;
};

Compiled compile_text(std::string text, const std::string& name = "game.glow",
                      const vm::CompileOptions& options = {});
Compiled compile_file(const std::filesystem::path& script);
/// Asserts that it compiles.
std::shared_ptr<const vm::Program> program_of(std::string text,
                                              const vm::CompileOptions& options = {});

struct Run : ScriptOutcome {
    std::uint64_t hash = 0;
};

Run run_program(const std::shared_ptr<const vm::Program>& program, int ticks = 1,
                vm::MachineOptions options = {}, const vm::Host& host = test_host());

/// The interpreter, and native code where this CPU has it.
std::vector<vm::Backend> backends();

/// Those under tests/scripts that need no engine.
std::vector<std::filesystem::path> language_scripts();

} // namespace afterglow::test
