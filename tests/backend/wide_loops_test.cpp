// Which loops run wide, what is said of those that do not, and that wide maths gives the same bits.
#include "afterglow/vm/inspect.hpp"
#include "backend/runs.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

constexpr std::string_view loop_declarations = R"(array a[100]; array b[100]; array grid[20, 20];
pool p[100] { x, y } var total, shift = 2;
fn half(v) { return v / 2; }
start { for (let n = 0; n < 99; n += 1) { a[n] = random(0, 50); spawn(p).x = random(); } }
)";

/// The note on the last loop of `statement`, having checked that it runs alike in every way.
std::string note_on(const std::string& statement, std::size_t from_last = 0) {
    const auto program = compile_source(std::string(loop_declarations) + statement);
    const Run expected = run_program(program, Way::unoptimized, 2);
    CHECK(expected.faults == 0);
    CHECK_THAT(difference(expected, run_program(program, Way::wide, 2)),
               Catch::Matchers::Equals(""));
    const std::vector<Diagnostic> notes = vm::explain_loops(*program, backend_host());
    REQUIRE(notes.size() >= 2 + from_last);
    return notes[notes.size() - 1 - from_last].message;
}

} // namespace

TEST_CASE("independent turns run wide") {
    const std::string loop = GENERATE(
        as<std::string>(),
        "for (s in p) { s.y += sin(half(s.x)); if (s.y > 0.3) { remove(s); total += 1; } }",
        "for (s in p) { if (s.x < 0.5) continue; total += 2; }", "for (s in p) s.y = a[s.x * 100];",
        "for (s in p) total = max(total, s.x);",
        "for (s in p) { s.x += random(); s.y = random(-1, 1); }",
        "for (s in p) if (s.x < 0.5) { remove(s); s.y += random(); }",
        "for (let i = 0; i < 99; i += 3) { a[i + 1] = sin(a[i]); a[i + 2] += cos(a[i]); }",
        "for (let y = 0; y <= 19; y += 1) grid[3, y] = sqrt(a[y]) + sin(y);",
        "for (s in p) b[s.x * 100] = sin(s.x);",
        "for (let i = 0; i < 99; i += 1) { total += 0.1; a[i] = sin(total); b[i] = cos(total); }",
        "for (let i = 0; i < 100; i += 1) b[i] = a[(i + 99) % 100] + a[min(i + 1, 99)];",
        "for (let i = 0; i < 99; i += 1) a[i] = a[i + 1];",
        "for (let i = 99; i > 0; i -= 1) a[i] = a[i - 1];",
        "for (let i = shift * 40; i >= 3; i -= 1) if (a[i] > 9) { b[i - 3] = i; total += 1; }",
        "for (let i = 98; i > 0; i -= 2) { total += 0.1; a[i] = sin(total); b[i] = cos(total); }",
        "for (let i = shift; i <= shift * 20; i += 1) b[i] = i > 5 ? a[i - 6] : 0;");
    INFO(loop);
    CHECK(note_on(loop) == "this loop runs eight wide");
}

TEST_CASE("short inner loops are unrolled, so that the one around them runs wide") {
    const std::string loop =
        "for (let x = 1; x < 19; x += 1)\n"
        "for (let near = x - 1; near <= x + 1; near += 1) grid[x, 3] += a[near];";
    CHECK_THAT(note_on(loop), ContainsSubstring("unroll"));
    CHECK(note_on(loop, 1) == "this loop runs eight wide");
}

TEST_CASE("an inner loop runs for eight turns of the outer one at once") {
    const std::string loop = GENERATE(
        as<std::string>(), "for (s in p) for (t in p) if (abs(s.x - t.x) < 0.1) s.y += t.x;",
        "for (s in p) for (let i = 0; i < shift * 25; i += 1) s.y = s.y * 0.5 + 1;",
        "for (let x = 0; x < 20; x += 1) for (let y = 1; y < 20; y += 1) grid[x, y] += grid[x, y - "
        "1] + a[x];");
    INFO(loop);
    CHECK_THAT(note_on(loop), ContainsSubstring("eight turns of the one around it"));
    CHECK(note_on(loop, 1) == "this loop runs eight wide");
}

TEST_CASE("a loop is not wide around one that its lanes would leave on different turns") {
    const std::string loop =
        GENERATE(as<std::string>(),
                 "for (s in p) for (let i = 0; i < s.x * 50; i += 1) s.y = s.y * 0.5 + 1;",
                 "for (s in p) for (let i = 0; i < 99; i += 1) { s.y += a[i]; if (s.y > s.x * 200) "
                 "break; }");
    CHECK(note_on(loop, 1) == "this loop is not wide: it holds another loop");
}

TEST_CASE("a loop that writes down columns stops at the same cell when the budget runs out") {
    const auto program = compile_source(R"(array grid[40, 30];
for (let x = 0; x < 37; x += 1) for (let y = 0; y < 30; y += 1) grid[x, y] += x;)");
    CHECK(vm::explain_loops(*program, backend_host())[0].message == "this loop runs eight wide");
    const std::int64_t budget = GENERATE(range(100, 4000, 131));
    const Run expected = run_program(program, Way::unoptimized, 1, budget);
    CHECK(expected.faults == 1);
    CHECK_THAT(difference(expected, run_program(program, Way::wide, 1, budget)),
               Catch::Matchers::Equals(""));
}

TEST_CASE("a loop that writes down columns is not wide if a turn may fault") {
    const auto program = compile_source(R"(array grid[16, 30]; array rows[16];
rows[5] = 9;
for (let x = 0; x < 16; x += 1) for (let y = 0; y < 30; y += 1) grid[x, y] += 1 + rows[rows[x] + y / 2];)");
    const Run expected = run_program(program, Way::unoptimized, 1);
    CHECK(expected.faults == 1);
    CHECK_THAT(vm::explain_loops(*program, backend_host())[0].message,
               ContainsSubstring("not wide"));
    CHECK_THAT(difference(expected, run_program(program, Way::wide, 1)),
               Catch::Matchers::Equals(""));
}

TEST_CASE("lanes that would never end a loop, but that are never reached, do not hang the tick") {
    const auto program = compile_source(R"(array steps[8]; var total;
steps[0] = 1;
for (let again = 0; again < 100000; again += 1) {
    for (let i = 0; i < 8; i += 1) {
        let n = 0;
        while (n < 3) n += steps[i];
        if (n > steps[7]) break;
    }
    total += again % 2;
}
print(total);)");
    CHECK(run_program(program, Way::wide, 1, vm::tick_budget).log == "50000\n");
}

TEST_CASE("a count that is outside its array, and that no turn comes to, changes no other cell") {
    const auto program = compile_source(R"(array counts[3];
for (let i = 0; i < 64; i += 1) for (let k = 3; k >= 0; k -= 1) if (i % 3 == k + tick) counts[k] += 1;
print("{counts[0]} {counts[1]} {counts[2]}");)");
    CHECK(vm::explain_loops(*program, backend_host())[0].message == "this loop runs eight wide");
    for (const Way way : all_ways)
        CHECK(run_program(program, way, 1).log == "22 21 21\n");
}

TEST_CASE("a row may start before its array, if the lanes that lie outside are masked off") {
    const std::string store = GENERATE(
        as<std::string>(), "b[i - shift] += i;", "b[i - shift] = sin(i) + cos(b[i - shift]);",
        "for (let j = 0; j < 30; j += 1) if (a[j] > i) b[i - shift] = j;");
    const std::string loop = "for (let i = 0; i < 99; i += 1) if (i >= shift) " + store;
    INFO(loop);
    CHECK(note_on(loop, store.starts_with("for") ? 1 : 0) == "this loop runs eight wide");
}

TEST_CASE("a note says what keeps a loop, or some of its turns, scalar") {
    const auto [loop, reason] = GENERATE(table<std::string, std::string>({
        {"for (s in p) if (random() < 0.1) s.x = random();", "except around a turn that draws"},
        {"for (s in p) if (s.x > 0.9) spawn(p).y = 1;", "except around a turn that spawns"},
        {"clear(p); for (let i = 0; i < 101; i += 1) spawn(p).x = sin(i);",
         "wide, except around a turn that spawns into a full pool"},
        {"for (let i = 98; i > 0; i -= 1) a[i] = a[i + 1];",
         "not wide: it writes cells of `a` that other turns use"},
        {"for (let i = 99; i > 0; i -= 1) b[a[i]] = sin(i);",
         "not wide: it writes cells of `b` that are not in a row"},
        {"for (let i = 99; i > 0; i -= 1) a[i] = random();", "not wide: it draws"},
        {"clear(p); for (let i = 99; i > 0; i -= 1) spawn(p).x = i;", "not wide: it spawns"},
        {"for (s in p) total += s.x;", "not wide: it needs `total` from the turn before"},
        {"for (s in p) if (s.x > 0.9) total += s.x;", "except around a turn that needs `total`"},
        {"for (s in p) if (s.x > 0.9) total = s.x;",
         "except around a turn that writes cells of `total`"},
        {"for (let i = 0; i < 40; i += 1) a[i + 50] = a[(i + 1) % 40];",
         "not wide: it writes cells of `a` that other turns use"},
        {"for (s in p) note(s.x);", "not wide: it calls `note`"},
        {"for (s in p) total = total * 0.5 + s.x;",
         "not wide: it needs `total` from the turn before"},
        {"for (s in p) b[s.x * 100] += 1;",
         "not wide: it writes cells of `b` that are not in a row"},
        {"for (let i = 1; i < 99; i += 1) a[i] += a[i - 1];",
         "not wide: it writes cells of `a` that other turns use"},
        {"for (let i = 2; i < 99; i += 1) a[i] += a[i - 2];",
         "not wide: it writes cells of `a` that other turns use"},
        {"for (let i = 0; i < 99; i += 2) a[i] = 1;",
         "not wide: it writes cells of `a` that are not in a row"},
        {"for (let i = 0; i < 99; i += shift) a[i] = 1;",
         "not wide: it does not count by a whole constant"},
        {"for (s in p) if (s.x > 0.9) note(s.x);", "wide, except around a turn that calls `note`"},
        {"for (s in p) { if (s.x > 0.95) break; s.y = 1; }",
         "wide, except around a turn that leaves the loop"},
    }));
    CHECK_THAT(note_on(loop), ContainsSubstring(reason));
}

TEST_CASE("a branch with hundreds of arms runs alike in every way") {
    std::string arms;
    for (int arm = 0; arm < 200; ++arm)
        arms += fmt::format("if (i == {}) r = {}; else ", arm, arm * 2);
    const auto program =
        compile_source("let sum = 0; for (let i = 0; i < 210; i += 1) { let r = 0; " + arms +
                       "r = 1; sum += r; } print(sum);");
    for (const Way way : all_ways)
        CHECK(run_program(program, way, 1).log == "39810\n");
}

TEST_CASE("maths gives the same bits in every way, for awkward numbers too") {
    const std::string call =
        GENERATE(as<std::string>(), "x % y", "x % 7", "x % 0.1", "x % -3", "min(x, y)", "max(x, y)",
                 "round(x)", "fract(x)", "sign(x)", "sin(x)", "cos(x)", "tan(x)", "asin(x)",
                 "acos(x)", "atan(x)", "atan(x, y)", "pow(x, y)", "exp(x)", "exp2(x)", "log(x)",
                 "log2(x)", "noise(x, y)", "noise(x, y, x)", "x & y", "x | y");
    const auto program = compile_source(fmt::format(R"(
array awkward[] = {{ 0, -0, 1, -1, 2, 0.5, -0.5, 0.49999997, 2.5, -3, 7, 49, 0.1, -1e-30, 1.2e-38, 3.1415927, 130,
    -40000, 8388607.5, 16777216, -2147483648, 3e38, 1 / 0, -1 / 0, 0 / 0, 88.5, -100, 0.3, 1e10, -2e-38, 6, 1e5 }};
array results[32, 32];
for (let j = 0; j < 32; j += 1) {{
    for (let i = 0; i < 32; i += 1) {{ let x = awkward[i]; let y = awkward[j]; results[i, j] = {}; }}
}})",
                                                    call));
    INFO(call);
    const Run expected = run_program(program, Way::unoptimized, 1);
    CHECK_THAT(difference(expected, run_program(program, Way::scalar, 1)),
               Catch::Matchers::Equals(""));
    CHECK_THAT(difference(expected, run_program(program, Way::wide, 1)),
               Catch::Matchers::Equals(""));
}

} // namespace afterglow::test
