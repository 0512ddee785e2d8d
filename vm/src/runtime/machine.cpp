#include "afterglow/vm/machine.hpp"

#include "afterglow/core/float_mode.hpp"
#include "interpreter/interpreter.hpp"
#include "lower/lower.hpp"
#include "native/native.hpp"
#include "optimize/optimize.hpp"
#include "runtime/runtime.hpp"
#include "widen/widen.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace afterglow::vm {
namespace {

/// On several threads if the module is large. No pass changes more than the function it is given.
template <typename Improve>
void for_each_function(ir::Module& module, Improve improve) {
    constexpr std::size_t values_worth_a_thread = 2000;
    std::size_t values = 0;
    for (const ir::Function& function : module.functions)
        values += function.values.size();
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        const TickFloatMode mode;
        for (std::size_t index = next++; index < module.functions.size(); index = next++)
            improve(module.functions[index]);
    };
    std::vector<std::future<void>> others;
    const std::size_t threads =
        std::min({values / values_worth_a_thread, module.functions.size(),
                  std::size_t{std::thread::hardware_concurrency()}, std::size_t{8}});
    while (others.size() + 1 < threads)
        others.push_back(std::async(std::launch::async, work));
    work();
    for (std::future<void>& other : others)
        other.get();
}

} // namespace

bool native_available() {
    return native::supported();
}

struct Machine::Parts {
    runtime::Runtime runtime;
    std::unique_ptr<runtime::Executable> executable;
    ir::Entry top;
    std::vector<ir::Entry> scenes;
};

Machine::Machine(std::shared_ptr<const Program> program, const Host& host, MachineOptions options) {
    const TickFloatMode mode;
    const bool is_native = options.backend == Backend::native && native_available();
    ir::Module module = lower::lower_program(*program, host);
    if (options.optimize) {
        const bool is_wide = options.wide && is_native && native::wide_supported();
        for_each_function(module, [&](ir::Function& function) {
            optimize::optimize_function(module, function);
            if (is_wide)
                widen::widen_loops(module, function);
            if (is_native) {
                optimize::shorten_links(function);
                optimize::hold_constants(function);
            }
        });
    }
    parts_.reset(new Parts{.runtime = {std::move(program), host, std::move(options), module},
                           .top = module.top,
                           .scenes = module.scenes});
    parts_->executable = is_native ? native::generate(module, parts_->runtime)
                                   : interpreter::translate(module, parts_->runtime);
}

Machine::~Machine() = default;

TickResult Machine::tick(State& state) {
    const TickFloatMode mode;
    const bool starts = state.begin_tick();
    parts_->runtime.begin_tick(state, starts);
    const ir::Entry top = parts_->top;
    const std::uint32_t current = state.header().scene;
    const ir::Entry scene = current < parts_->scenes.size() ? parts_->scenes[current] : ir::Entry{};
    for (const std::uint32_t function :
         {starts ? top.start : ir::none, starts ? scene.start : ir::none, top.tick, scene.tick})
        if (function != ir::none && !parts_->executable->run(function, state))
            break;
    TickResult result = parts_->runtime.end_tick();
    if (!result.fault)
        state.end_tick();
    return result;
}

std::vector<Diagnostic> explain_loops(const Program& program, const Host& host) {
    const TickFloatMode mode;
    ir::Module module = lower::lower_program(program, host);
    for_each_function(
        module, [&](ir::Function& function) { optimize::optimize_function(module, function); });
    return widen::explain(module, program, host);
}

} // namespace afterglow::vm
