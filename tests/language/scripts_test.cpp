#include "afterglow/vm/inspect.hpp"
#include "running.hpp"

#include "afterglow/vm/reference.hpp"
#include "support/catch.hpp"
#include "support/folders.hpp"
#include "support/process.hpp"

namespace afterglow::test {

TEST_CASE("each script does what its comments say, on each backend and from its stored form") {
    const std::vector<std::filesystem::path> scripts = language_scripts();
    REQUIRE(scripts.size() > 50);
    for (const std::filesystem::path& script : scripts) {
        INFO(script.string());
        const Expectations expected = read_expectations(contents_of(script));
        CHECK(expected.output.size() + expected.errors.size() + expected.faults.size() > 0);
        const Compiled compiled = compile_file(script);
        if (!compiled.program) {
            const std::span<const Diagnostic> errors = compiled.diagnostics.all();
            check_outcome(expected, {.errors = {errors.begin(), errors.end()}});
            continue;
        }
        const std::string stored = vm::encode(*compiled.program, test_host());
        const auto decoded = vm::decode(stored, test_host());
        CHECK(vm::encode(*decoded, test_host()) == stored);
        CHECK_NOTHROW(vm::verify_passes(*compiled.program, test_host()));
        const Run from_stored = run_program(decoded, expected.ticks);
        for (const vm::Backend backend : backends()) {
            Run run = run_program(compiled.program, expected.ticks, {.backend = backend});
            const std::span<const Diagnostic> warnings = compiled.diagnostics.all();
            run.warnings.insert(run.warnings.begin(), warnings.begin(), warnings.end());
            check_outcome(expected, run);
            CHECK(run.output == from_stored.output);
            CHECK(run.faults.size() == from_stored.faults.size());
            CHECK((!run.faults.empty() || run.hash == from_stored.hash));
        }
    }
}

TEST_CASE("the example of each of the VM's built-ins runs") {
    const std::vector<vm::ReferenceEntry> entries = vm::reference_entries({});
    REQUIRE(entries.size() > 30);
    for (const vm::ReferenceEntry& entry : entries) {
        INFO(entry.forms[0]);
        CHECK(!entry.help.example.empty());
        CHECK(run_program(program_of(entry.help.example), 3).faults.empty());
    }
    CHECK_THAT(vm::reference_page({}), ContainsSubstring("`atan(y, x)`"));
}

} // namespace afterglow::test
