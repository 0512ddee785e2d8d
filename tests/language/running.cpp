#include "running.hpp"

#include "support/catch.hpp"
#include "support/folders.hpp"
#include "support/small_host.hpp"

namespace afterglow::test {

const vm::Host& test_host() {
    static const vm::Host host = small_host();
    return host;
}

Compiled compile_text(std::string text, const std::string& name,
                      const vm::CompileOptions& options) {
    const GameFiles files(std::map<std::string, std::string>{{name, std::move(text)}});
    Compiled compiled;
    compiled.program = vm::compile(files, name, test_host(), compiled.diagnostics, options);
    return compiled;
}

Compiled compile_file(const std::filesystem::path& script) {
    const GameFiles files(script.parent_path());
    Compiled compiled;
    compiled.program =
        vm::compile(files, script.filename().string(), test_host(), compiled.diagnostics);
    return compiled;
}

std::shared_ptr<const vm::Program> program_of(std::string text, const vm::CompileOptions& options) {
    const Compiled compiled = compile_text(std::move(text), "game.glow", options);
    INFO(describe(compiled.diagnostics));
    REQUIRE(compiled.program != nullptr);
    return compiled.program;
}

Run run_program(const std::shared_ptr<const vm::Program>& program, int ticks,
                vm::MachineOptions options, const vm::Host& host) {
    constexpr std::int64_t most_work = 2'000'000;
    Run run;
    options.budget = std::min(options.budget, most_work);
    options.context = &run.output;
    options.print = [&](std::string_view line) { run.output.append(line) += '\n'; };
    options.warn = [&](const Diagnostic& warning) { run.warnings.push_back(warning); };
    State state(program->layout, 0);
    vm::Machine machine(program, host, std::move(options));
    for (int tick = 0; tick < ticks; ++tick) {
        vm::TickResult result = machine.tick(state);
        if (result.fault)
            run.faults.push_back(*result.fault);
        if (result.fault || result.quit)
            break;
    }
    run.hash = state_hash(state);
    return run;
}

std::vector<vm::Backend> backends() {
    if (vm::native_available())
        return {vm::Backend::interpreter, vm::Backend::native};
    return {vm::Backend::interpreter};
}

std::vector<std::filesystem::path> language_scripts() {
    const std::filesystem::path root = source_folder() / "tests/scripts";
    std::vector<std::filesystem::path> scripts = find_scripts(root);
    std::erase_if(scripts, [&](const std::filesystem::path& script) {
        return *script.lexically_relative(root).begin() == "engine";
    });
    return scripts;
}

} // namespace afterglow::test
