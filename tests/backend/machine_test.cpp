// What a Machine promises whichever way it runs: its faults, its limits and its dealings with the
// host.
#include "backend/runs.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

#include <fstream>
#include <limits>

namespace afterglow::test {
namespace {

/// What the script logs, which must be the same in every way.
std::string log_of(const std::string& source, int ticks = 1,
                   std::int64_t budget = vm::tick_budget) {
    const auto program = compile_source(source);
    const Run expected = run_program(program, Way::unoptimized, ticks, budget);
    for (const Way way : {Way::interpreted, Way::scalar, Way::wide}) {
        CHECK_THAT(difference(expected, run_program(program, way, ticks, budget)),
                   Catch::Matchers::Equals(""));
    }
    return expected.log;
}

std::string countdown(int depth) {
    return fmt::format("fn down(n) {{ return n <= 1 ? 1 : 1 + down(n - 1); }}\nprint(down({}));",
                       depth);
}

} // namespace

TEST_CASE("a fault has its place, its values and its call stack, through inlined calls too") {
    const std::string log = log_of(R"(array cells[20];
fn read(at) { return cells[at]; }
fn sum(first, scale) {
    let total = 0;
    for (let i = first; i < 40; i += 1) total += read(i) * scale;
    return total;
}
print(sum(tick, 0.5));)");
    CHECK_THAT(log, ContainsSubstring("game.glow:2:"));
    CHECK_THAT(log, ContainsSubstring("index 20 is outside `cells`, which has 20 cells"));
    CHECK_THAT(log, ContainsSubstring("in read(at = 20) at game.glow:2:"));
    CHECK_THAT(log, ContainsSubstring("called from sum(first = 0, scale = 0.5) at game.glow:5:"));
}

TEST_CASE("no float gets past a bounds check") {
    const char* index =
        GENERATE("-0.5", "9", "0 / 0", "1 / 0", "-1 / 0", "4294967296", "-2147483648");
    const std::string log = log_of(fmt::format(
        "array cells[9]; var at = {};\nfor (let i = 0; i < 16; i += 1) cells[at] += i;", index));
    CHECK_THAT(log, ContainsSubstring("is outside `cells`"));
}

TEST_CASE("any float in a cell that remembers an item is safe") {
    const auto program = compile_source("pool p[4] { x } var held: p; held.x = 1;");
    const float junk = GENERATE(-1.0F, 1e30F, 4e9F, 23.5F, std::numeric_limits<float>::quiet_NaN());
    for (const vm::Backend backend : {vm::Backend::interpreter, vm::Backend::native}) {
        State state(program->layout, 0);
        state.values(*program->layout->find_array("held"))[0] = junk;
        CHECK(vm::Machine(program, backend_host(), {.backend = backend}).tick(state).fault);
    }
}

TEST_CASE("recursion goes exactly as deep as is stated") {
    CHECK(log_of(countdown(vm::max_call_depth)) == "10000\n");
    const std::string log = log_of(countdown(vm::max_call_depth + 1));
    CHECK_THAT(log, ContainsSubstring("too deep"));
    CHECK_THAT(log, ContainsSubstring("in down(n = 2)"));
    CHECK_THAT(log, ContainsSubstring("9989 more calls"));
}

TEST_CASE("every kind of endless work runs out of budget") {
    const char* source =
        GENERATE("while (1) {}", "var x; while (x >= 0) x += 1;",
                 "for (let i = 0; i < 10; i -= 1) {}", "for (let i = 16777000; i < 1e9; i += 1) {}",
                 "fn both(n) { if (n > 0) { both(n - 1); both(n - 1); } } both(99);",
                 "pool p[9] { x } while (1) clear(p);");
    CHECK_THAT(log_of(source, 1, 200'000), ContainsSubstring("budget"));
}

TEST_CASE("a tick that starts a scene has a larger budget") {
    const std::string work = "for (let i = 0; i < 20000; i += 1) total += 1;";
    CHECK(log_of("var total; start { " + work + " print(total); }", 2, 100'000) == "20000\n");
    CHECK_THAT(log_of("var total; if (tick == 1) " + work, 2, 100'000),
               ContainsSubstring("budget"));
}

TEST_CASE("the budget has room for a large world") {
    const auto program = compile_source(R"(array row[4096];
pool trees[1000000] { x }
start {
    for (let z = 0; z < 4096; z += 1) {
        for (let x = 0; x < 4096; x += 1) {
            let height = 0;
            // It pays for these octaves on every turn, but need not compute them.
            if (x + z == tick) for (let n = 1; n <= 8; n += 1) height += noise(x * n / 99, z * n / 99) / n;
            row[x] = height;
        }
    }
    for (let i = 0; i < 1000000; i += 1) spawn(trees).x = random();
    print(count(trees));
})");
    CHECK(run_program(program, Way::wide, 1).log == "1000000\n");
}

TEST_CASE("counters and counts stick at 2^24, as floats do") {
    CHECK(log_of(R"(var count = 16777190;
let turns = 0;
for (let i = 16777190; i < 1e9 && turns < 50; i += 1) { turns += 1; if (turns == 50) print(i); }
for (let i = 0; i < 100; i += 1) if (i > 3) count += 1;
print(count);)") == "16777216\n16777216\n");
}

TEST_CASE("a full pool warns once, at its spawn") {
    const std::string log = log_of("pool p[3] { x }\nfor (let i = 0; i < 20; i += 1) spawn(p);", 3);
    CHECK_THAT(log, ContainsSubstring("game.glow:2:"));
    CHECK(log.find("is full") != std::string::npos);
    CHECK(log.find("is full") == log.rfind("is full"));
}

TEST_CASE("a host's Error is a fault at its call") {
    const std::string log =
        log_of("pool p[3] { x } var held: p;\nstart { held = spawn(p); remove(held); }\n"
               "print(age(held));",
               2);
    CHECK(log.starts_with("1\ngame.glow:3:"));
    CHECK_THAT(log, ContainsSubstring("was removed"));
}

TEST_CASE("a host's other exceptions come out of the tick, and the machine runs on") {
    const auto program =
        compile_source("fn deep(n) { return n > 0 ? deep(n - 1) + 1 : explode(); }\n"
                       "var armed = 1; if (armed) { armed = 0; deep(50); }");
    for (const vm::Backend backend : {vm::Backend::interpreter, vm::Backend::native}) {
        vm::Machine machine(program, backend_host(), {.backend = backend});
        State state(program->layout, 0);
        CHECK_THROWS_WITH(machine.tick(state), "exploded");
        CHECK_FALSE(machine.tick(state).fault);
    }
}

TEST_CASE("a call keeps many arguments and many live values") {
    std::string parameters = "n";
    std::string arguments = "3";
    std::string shifted = "n - 1";
    std::string sum = "0";
    for (int index = 0; index < 30; ++index) {
        parameters += fmt::format(", a{}", index);
        arguments += fmt::format(", {}", index);
        shifted += fmt::format(", a{}", (index + 1) % 30);
        sum += fmt::format(" + a{} * {}", index, index == 0 ? 100 : 1);
    }
    CHECK(log_of(fmt::format("fn f({}) {{ return (n > 0 ? f({}) : 0) + {}; }} print(f({}));",
                             parameters, shifted, sum, arguments)) == "2334\n");
}

TEST_CASE("no page is writable and executable at once") {
    const vm::Machine machine(compile_source("var x; x += 1;"), backend_host(),
                              {.backend = vm::Backend::native});
    std::ifstream maps("/proc/self/maps");
    int mappings = 0;
    for (std::string line; std::getline(maps, line); ++mappings)
        CHECK(line.find(" rwx") == std::string::npos);
    CHECK(mappings > 0);
}

} // namespace afterglow::test
