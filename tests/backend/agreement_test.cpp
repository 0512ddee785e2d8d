// Random programs must do exactly the same unoptimized, interpreted, as scalar code and as wide
// code.
#include "afterglow/vm/inspect.hpp"
#include "backend/random_program.hpp"
#include "backend/runs.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace afterglow::test {
namespace {

struct Tally {
    std::uint64_t faulted = 0;
    std::uint64_t out_of_budget = 0;
};

Tally compare_random_programs(std::uint64_t first, std::uint64_t count) {
    constexpr int ticks = 3;
    Tally tally;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        const std::string source = random_program(seed);
        INFO("seed " << seed << "\n" << source);
        const auto program = compile_source(source);
        const auto budget = static_cast<std::int64_t>(seed % 8 == 0 ? 700 + seed % 3001 : 100'000);
        const Run expected = run_program(program, Way::unoptimized, ticks, budget);
        for (const Way way : {Way::interpreted, Way::scalar, Way::wide}) {
            INFO("way " << static_cast<int>(way));
            REQUIRE_THAT(difference(expected, run_program(program, way, ticks, budget)),
                         Catch::Matchers::Equals(""));
        }
        tally.faulted += expected.faults > 0 ? 1 : 0;
        tally.out_of_budget += expected.log.find("budget") != std::string::npos ? 1 : 0;
    }
    return tally;
}

std::uint64_t setting(const char* name, std::uint64_t fallback) {
    const char* text = std::getenv(name);
    return text == nullptr ? fallback : std::strtoull(text, nullptr, 10);
}

} // namespace

TEST_CASE("random programs agree in every way that they run") {
    constexpr std::uint64_t count = 600;
    const Tally tally = compare_random_programs(0, count);
    CHECK(tally.faulted > count / 10);
    CHECK(tally.faulted < count * 7 / 10);
    CHECK(tally.out_of_budget > count / 50);
}

TEST_CASE("most random programs have a wide loop, and many a loop inside one") {
    constexpr int count = 100;
    int wide = 0;
    int nested = 0;
    for (int seed = 0; seed < count; ++seed) {
        const auto notes = vm::explain_loops(*compile_source(random_program(seed)), backend_host());
        wide += std::ranges::any_of(
            notes,
            [](const Diagnostic& note) {
                return note.message.starts_with("this loop runs eight wide");
            });
        nested += std::ranges::any_of(notes, [](const Diagnostic& note) {
            return note.message.ends_with("the one around it at once");
        });
    }
    CHECK(wide > count / 2);
    CHECK(nested > count / 10);
}

// By hand: FIRST=0 COUNT=100000 build/bin/backend_tests "[long]"
TEST_CASE("many random programs agree", "[.long]") {
    const std::uint64_t count = setting("COUNT", 100'000);
    const Tally tally = compare_random_programs(setting("FIRST", 0), count);
    fmt::print("{} programs agree; {} fault, {} of them on the budget\n", count, tally.faulted,
               tally.out_of_budget);
}

} // namespace afterglow::test
