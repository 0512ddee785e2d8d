#include "backend/runs.hpp"

#include "afterglow/vm/compiler.hpp"
#include "afterglow/vm/inspect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace afterglow::test {
namespace {

vm::Host make_backend_host() {
    using vm::Call;
    using vm::Effect;
    using vm::ParameterKind;
    vm::Host host{.watched_fields = {"y"}, .traced_fields = {"x"}};
    const auto add = [&](std::string name, std::vector<vm::Parameter> parameters, Effect effect,
                         std::function<float(const Call&)> run) {
        host.functions.push_back({.id = static_cast<vm::HostId>(host.functions.size()),
                                  .name = std::move(name),
                                  .parameters = std::move(parameters),
                                  .effect = effect,
                                  .run = std::move(run)});
    };
    add(
        "note", {{"value"}}, Effect::reads,
        [](const Call& call) {
            call.spend(5);
            call.host<Run>().log += std::isnan(call[0]) ? "nan " : fmt::format("{} ", call[0]);
            return call[0];
        });
    add(
        "spent", {}, Effect::reads,
        [](const Call& call) { return static_cast<float>(call.budget % 1'000'003); });
    add(
        "level", {}, Effect::steady,
        [](const Call& call) { return static_cast<float>(call.state.header().tick + 2); });
    add("scribble", {{"cells", ParameterKind::array}}, Effect::writes,
        [](const Call& call) { return call.state.values(call.array(0))[1] += 1; });
    add(
        "age", {{"item", ParameterKind::item}}, Effect::reads,
        [](const Call& call) {
            const auto [pool, slot] = call.item(0);
            return static_cast<float>(call.state.header(pool).end - slot);
        });
    add(
        "multiply_twice", {{"a"}, {"b"}, {"c"}}, Effect::reads,
        [](const Call& call) { return call[0] * call[1] * call[2]; });
    add(
        "explode", {}, Effect::reads,
        [](const Call&) -> float { throw std::runtime_error("exploded"); });
    host.iterators.push_back({.name = "every_other",
                              .parameters = {{"items", ParameterKind::pool}},
                              .items = {0},
                              .details = {"half"},
                              .traces = true,
                              .run = [](const Call& call) {
                                  for (Slot slot = first_slot;
                                       slot < call.state.header(call.pool(0)).end; slot += 2) {
                                      call.rows.push_back(static_cast<float>(slot));
                                      call.rows.push_back(static_cast<float>(slot) / 2);
                                  }
                              }});
    host.iterators.push_back({.id = 1,
                              .name = "with_square",
                              .parameters = {{"items", ParameterKind::pool}, {"value"}},
                              .items = {0},
                              .details = {"square"},
                              .run = [](const Call& call) {
                                  call.rows.push_back(first_slot);
                                  call.rows.push_back(call[1] * call[1]);
                              }});
    return host;
}

} // namespace

const vm::Host& backend_host() {
    static const vm::Host host = make_backend_host();
    return host;
}

std::shared_ptr<const vm::Program> compile_source(const std::string& source) {
    Diagnostics diagnostics;
    const GameFiles files(std::map<std::string, std::string>{{"game.glow", source}});
    auto program = vm::compile(files, "game.glow", backend_host(), diagnostics);
    if (!program)
        throw Error(describe(diagnostics));
    vm::verify_passes(*program, backend_host());
    return program;
}

Run run_program(const std::shared_ptr<const vm::Program>& program, Way way, int ticks,
                std::int64_t budget) {
    Run run;
    vm::Machine machine(
        program, backend_host(),
        {.backend = way >= Way::scalar ? vm::Backend::native : vm::Backend::interpreter,
         .wide = way == Way::wide,
         .context = &run,
         .print = [&](std::string_view line) { (run.log += line) += '\n'; },
         .warn = [&](const Diagnostic& warning) { run.log += describe(warning); },
         .budget = budget,
         .optimize = way != Way::unoptimized});
    State state(program->layout, 7);
    for (int tick = 0; tick < ticks; ++tick) {
        if (const vm::TickResult result = machine.tick(state); result.fault) {
            run.log += describe(*result.fault);
            ++run.faults;
        }
        for (const float cell : state.snapshot()) {
            const auto bits = std::bit_cast<std::uint32_t>(cell);
            run.cells.push_back(std::isnan(cell) ? alive_status : bits);
        }
    }
    return run;
}

std::string difference(const Run& expected, const Run& run) {
    if (run.log != expected.log)
        return fmt::format("it logged\n{}\nin place of\n{}", run.log, expected.log);
    const auto [wanted, found] = std::ranges::mismatch(expected.cells, run.cells);
    if (wanted == expected.cells.end())
        return {};
    return fmt::format("recorded cell {} is {} in place of {}", wanted - expected.cells.begin(),
                       std::bit_cast<float>(*found), std::bit_cast<float>(*wanted));
}

} // namespace afterglow::test
