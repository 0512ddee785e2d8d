#include "afterglow/app/bake/bake.hpp"
#include "afterglow/core/recording.hpp"
#include "afterglow/player/bindings/host.hpp"
#include "afterglow/player/simulation.hpp"
#include "afterglow/vm/reference.hpp"
#include "support/catch.hpp"
#include "support/expectations.hpp"
#include "support/process.hpp"

#include <sstream>

using namespace afterglow;
using namespace afterglow::app;
using namespace afterglow::player;
using namespace afterglow::test;

namespace {

/// The lines of a script that begin `// input:`.
Recording input_of(const std::string& script) {
    constexpr std::string_view marker = "// input:";
    std::string typed;
    std::istringstream lines(script);
    for (std::string line; std::getline(lines, line);)
        if (line.starts_with(marker))
            typed += line.substr(marker.size()) + "\n";
    return read_recording(typed, "input");
}

} // namespace

TEST_CASE("each script that needs the engine does what its comments say") {
    const vm::Backend backend = GENERATE(vm::Backend::interpreter, vm::Backend::native);
    const std::vector<std::filesystem::path> scripts =
        find_scripts(source_folder() / "tests/scripts/engine");
    REQUIRE_FALSE(scripts.empty());
    for (const std::filesystem::path& script : scripts) {
        INFO(script);
        const Expectations expected = read_expectations(contents_of(script));
        const Recording input = input_of(contents_of(script));
        Diagnostics diagnostics;
        ScriptOutcome outcome;
        if (const auto game = bake_game(find_game(script), diagnostics)) {
            Simulation simulation(
                game,
                {.backend = backend,
                 .print = [&](std::string_view line) { outcome.output.append(line) += '\n'; },
                 .warn = [&](const Diagnostic& warning) { outcome.warnings.push_back(warning); }},
                0, {});
            for (int tick = 0; tick < expected.ticks && outcome.faults.empty(); ++tick)
                if (auto fault =
                        simulation
                            .tick(input.input_at(simulation.now(), simulation.services().input))
                            .fault)
                    outcome.faults.push_back(*fault);
        }
        outcome.errors.assign(diagnostics.all().begin(), diagnostics.all().end());
        check_outcome(expected, outcome);
    }
}

TEST_CASE("the reference page is current, and every example in it compiles") {
    INFO("to bring it up to date: build/bin/afterglow reference > docs/reference.md");
    CHECK(
        (contents_of(source_folder() / "docs/reference.md") == vm::reference_page(engine_host())));
    for (const vm::ReferenceEntry& entry : vm::reference_entries(engine_host())) {
        const std::string name = entry.classic ? "game.source" : "game.glow";
        Diagnostics diagnostics;
        vm::compile(GameFiles(std::map<std::string, std::string>{{name, entry.help.example}}), name,
                    engine_host(), diagnostics);
        INFO(entry.forms[0]);
        CHECK_FALSE(entry.help.example.empty());
        CHECK(describe(diagnostics).empty());
    }
}
