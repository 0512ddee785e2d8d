// What the optimizer leaves in a loop, as read from the dump of the IR.
#include "backend/runs.hpp"
#include "inspect/dump.hpp"
#include "ir/flow.hpp"
#include "pipeline/pipeline.hpp"
#include "support/catch.hpp"

namespace afterglow::test {
namespace {

/// The tick's first loop, once optimized.
std::string first_loop(const std::string& source) {
    const auto program = compile_source("array a[64]; array b[8, 8]; var scale, total;\n" + source);
    vm::ir::Module module = vm::pipeline::build_module(*program, backend_host(), {});
    vm::ir::Function& tick = module.functions[module.top.tick];
    const vm::ir::Flow flow(tick);
    REQUIRE_FALSE(flow.loops().empty());
    const auto blocks = vm::ir::blocks_of(tick, flow.loops().front());
    tick.order = std::vector(blocks.begin(), blocks.end());
    return vm::inspect::dump(*program, backend_host(), module, tick);
}

} // namespace

TEST_CASE("counted indexes are integers, and need no checks") {
    const std::string loop = first_loop(R"(
for (let i = 0; i < 64; i += 1) a[(i + 5) % 64] = b[i % 8, floor(i / 8)];)");
    CHECK_THAT(loop, ContainsSubstring("integer = phi"));
    CHECK_THAT(loop, !ContainsSubstring("check") && !ContainsSubstring("to_index"));
}

TEST_CASE("a check that can fail stays") {
    CHECK_THAT(first_loop("for (let i = 0; i <= 64; i += 1) a[i] = 1;"),
               ContainsSubstring("check"));
}

TEST_CASE("calls are inlined, invariants hoisted and variables kept in registers") {
    const std::string loop = first_loop(R"(fn weigh(v) { return v * sqrt(scale); }
for (let i = 0; i < 64; i += 1) total += weigh(a[i]);)");
    CHECK_THAT(loop, ContainsSubstring("load a") && ContainsSubstring("store total"));
    CHECK_THAT(loop, !ContainsSubstring("call") && !ContainsSubstring("sqrt") &&
                         !ContainsSubstring("load total"));
}

TEST_CASE("an index that starts from a variable is an integer when that is whole") {
    const std::string loop = first_loop("let j = total; while (a[j] > 0) j += 1; scale = j;");
    CHECK_THAT(loop, ContainsSubstring("integer = phi") && !ContainsSubstring("to_in"));
}

TEST_CASE("a cheap choice needs no branch") {
    CHECK_THAT(first_loop("for (let i = 0; i < 64; i += 1) a[i] = a[i] > 3 ? scale : 2;"),
               ContainsSubstring("select"));
}

TEST_CASE("the bounds of a number are rounded as the number is") {
    const auto program = compile_source("let sum = 0; for (let i = 100; i < 120; i += 1) if (2e-38 "
                                        "/ i == 0 && i + 1e-6 == i) sum += 1; print(sum);");
    for (const Way way : all_ways)
        CHECK(run_program(program, way, 1).log == "20\n");
}

} // namespace afterglow::test
