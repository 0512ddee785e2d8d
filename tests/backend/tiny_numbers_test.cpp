// The rule for tiny numbers. Folding and the interpreter apply it with plain IEEE arithmetic, and
// native code with the processor's mode.
#include "afterglow/core/tiny_numbers.hpp"
#include "backend/runs.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

void check_log(const std::string& source, const std::string& log, int ticks = 1) {
    INFO(source);
    const auto program = compile_source(source);
    for (const Way way : all_ways) {
        INFO("way " << static_cast<int>(way));
        CHECK(run_program(program, way, ticks).log == log);
    }
}

} // namespace

TEST_CASE("a result is rounded to 24 bits, and is then zero if it is below the least number") {
    struct Case {
        float a;
        const char* formula;
        float b;
        float result;
    };
    constexpr float least = least_number;
    const auto [a, formula, b, result] = GENERATE_COPY(values<Case>({
        {least, "{} * {}", 1, least},
        {least, "{} * {}", 0.5F, 0},
        {-least, "{} * {}", 0.5F, -0.0F},
        // IEEE rounds these up to the least number, though they have 24 bits and are below it.
        {least, "{} * {}", 0x1.fffffep-1F, 0},
        {0x1.fffffep-126F, "{} / {}", -2, -0.0F},
        {0x1.fffffep-100F, "atan({}, {})", 0x1p27F, 0},
        // These are below it until they are rounded, so Arm's mode would flush them. 18,631 * 1,801
        // is 2^25 - 1, which makes a tie.
        {0x1.000002p-126F, "{} * {}", 0x1.fffffcp-1F, least},
        {18'631 * 0x1p-75F, "{} * {}", 1'801 * 0x1p-76F, least},
        {least * 1.5F, "{} - {}", least, 0},
        {-least * 1.5F, "{} + {}", least, -0.0F},
        {least * 2, "{} - {}", least, least},
        {least * 2.5F, "{} % {}", least * 2, 0},
        {-least * 2.5F, "{} % {}", least * 3, 0},
        {0.5F, "pow({}, {})", 126, least},
        {-0.5F, "pow({}, {})", 127, -0.0F},
        {1e-20F, "pow({}, {})", 2, 0},
        {-126, "exp2({} - {})", 0.01F, 0},
        {1e-20F, "length({}, {})", 1e-20F, 0},
    }));
    const auto of = [text = formula](const auto& first, const auto& second) {
        return fmt::format(fmt::runtime(text), first, second);
    };
    check_log(fmt::format(R"(array a[16]; array b[16]; array c[16];
start {{ fill(a, {}); fill(b, {}); }}
for (let i = 0; i < 16; i += 1) c[i] = {};
note(c[5]); note({}); note({});)",
                          a, b, of("a[i]", "b[i]"), of("a[0]", b), of(a, b)),
              fmt::format("{0} {0} {0} ", result));
}

TEST_CASE("arithmetic around the least number is the same in every way") {
    const auto program = compile_source(R"(array a[4096]; array b[4096]; array c[4096];
array sums[4096]; array rests[4096]; array products[4096]; array quotients[4096];
for (let i = 0; i < 4096; i += 1) {
    let near = 1 + floor(random(-3, 3)) / 16777216;
    a[i] = exp2(random(-126, -122)) * sign(random(-1, 1));
    b[i] = exp2(-126) / a[i] * near;
    c[i] = a[i] / exp2(-126) * near;
}
for (let i = 1; i < 4096; i += 1) {
    sums[i] = a[i] + a[i - 1];
    rests[i] = a[i] % a[i - 1];
    products[i] = a[i] * b[i];
    quotients[i] = a[i] / c[i];
})");
    const Run expected = run_program(program, Way::wide, 4);
    CHECK(std::ranges::count(expected.cells, std::bit_cast<std::uint32_t>(least_number)) > 1000);
    for (const Way way : all_ways)
        CHECK_THAT(difference(expected, run_program(program, way, 4)), Catch::Matchers::Equals(""));
}

TEST_CASE("a number that keeps shrinking ends at 0") {
    check_log(R"(array speeds[16];
start { fill(speeds, 1); }
for (let i = 0; i < 16; i += 1) speeds[i] *= 0.9;
if (tick == 827 || tick == 828) note(speeds[3] > 0);
if (tick == 0) { let v = 1; let turns = 0; while (v != 0) { v *= 0.9; turns += 1; } note(turns); })",
              "829 1 0 ", 830);
}

TEST_CASE("a built-in works with subnormal numbers, but gives the script none") {
    check_log(R"(pool one[1] { x }
start { spawn(one); }
note(multiply_twice(1e-20, 1e-20, 1e20) > 9e-21);
note(multiply_twice(1e-20, 1e-20, -1));
for (item, row in with_square(one, 1e-20)) note(row.square);)",
              "1 -0 0 ");
}

} // namespace afterglow::test
