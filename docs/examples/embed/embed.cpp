// Runs a Glow script inside a C++ program, which gives it one function of its own: `bar`.
#include <afterglow/vm/compiler.hpp>
#include <afterglow/vm/machine.hpp>

#include <iostream>

namespace {

using namespace afterglow;

constexpr const char* script = R"(
    var height = 12, speed;
    speed -= 10 * dt;
    height += speed * dt;
    if (every(0.5)) bar(height);
    if (height <= 0) quit();
)";

float bar(const vm::Call& call) {
    if (!(call[0] >= 0 && call[0] <= 80))
        throw Error("a bar is from 0 to 80 long"); // A fault, at the script's line.
    call.host<std::ostream>() << std::string(static_cast<std::size_t>(call[0]), '#') << '\n';
    return 0;
}

} // namespace

int main() {
    vm::Host host;
    host.functions.push_back({.name = "bar", .parameters = {{"length"}}, .run = bar});

    const GameFiles files(std::map<std::string, std::string>{{"fall.glow", script}});
    Diagnostics diagnostics;
    const auto program = vm::compile(files, "fall.glow", host, diagnostics);
    if (!program) {
        std::cerr << describe(diagnostics);
        return 1;
    }

    State state(program->layout, /*seed=*/0);
    vm::Machine machine(
        program, host,
        {.backend = vm::native_available() ? vm::Backend::native : vm::Backend::interpreter,
         .context = &std::cout});
    vm::TickResult result;
    while (!result.quit && !result.fault)
        result = machine.tick(state);
    if (result.fault) {
        std::cerr << describe(*result.fault);
        return 1;
    }
    const float speed = state.values(*program->layout->find_array("speed"))[0];
    std::cout << "landed after " << state.header().tick << " ticks, at speed " << -speed << '\n';
}
