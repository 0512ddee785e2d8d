// Native code gets `random`, `%` and division from expansions in the IR. The interpreter computes
// them directly, and so is the reference.
#include "afterglow/vm/inspect.hpp"
#include "backend/runs.hpp"
#include "inspect/dump.hpp"
#include "inspect/verify_ir.hpp"
#include "pipeline/pipeline.hpp"
#include "support/catch.hpp"

#include <fmt/core.h>

namespace afterglow::test {
namespace {

void check_against_interpreter(const std::shared_ptr<const vm::Program>& program) {
    const Run expected = run_program(program, Way::unoptimized, 2);
    CHECK(expected.faults == 0);
    for (const Way way : {Way::scalar, Way::wide})
        CHECK_THAT(difference(expected, run_program(program, way, 2)), Catch::Matchers::Equals(""));
}

} // namespace

TEST_CASE("integers are divided by constants exactly, up to the largest that a float holds") {
    const int divisor = GENERATE(3, 7, 10, 63, 65, 641, 1000, 65537, 5'000'011);
    const int first = GENERATE(0, 4'999'000, 16'774'000);
    const auto program = compile_source(fmt::format(R"(array whole[3000]; array rest[3000];
for (let i = 0; i < 3000; i += 1) {{
    whole[i] = floor((i + {0}) / {1}) & -1;
    rest[i] = (i + {0}) % {1};
}})",
                                                    first, divisor));
    INFO(first << " by " << divisor);
    if (first > divisor)
        CHECK_THAT(vm::list_ir(*program, backend_host()), ContainsSubstring("multiply_high"));
    check_against_interpreter(program);
}

TEST_CASE("random numbers are the same in every way, whichever lanes draw them") {
    check_against_interpreter(compile_source(R"(array a[5000]; array b[5000]; var last;
fn deep(n) { return n < 1 ? random() : deep(n - 1) - random(); }
for (let i = 0; i < 5000; i += 1) a[i] = random();
last = random() + deep(9) + random();
for (let i = 0; i < 4999; i += 1) if (a[i] < 0.6) b[i] = random() - random();)"));
}

TEST_CASE("a code generator that has no subtract_product calls for each modulo of floats") {
    const auto program = compile_source("var x; x = (x + 0.7) % 2.5;");
    const vm::ir::Module module = vm::pipeline::build_module(
        *program, backend_host(), {.target = {{.wide = false, .has_subtract_product = false}}});
    const vm::ir::Function& tick = module.functions[module.top.tick];
    vm::inspect::verify_function(module, tick);
    CHECK_THAT(vm::inspect::dump(*program, backend_host(), module, tick),
               ContainsSubstring("maths modulo") && !ContainsSubstring("subtract_product"));
}

} // namespace afterglow::test
