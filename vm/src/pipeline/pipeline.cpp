#include "pipeline/pipeline.hpp"

#include "afterglow/core/float_mode.hpp"
#include "expand/expand.hpp"
#include "lower/lower.hpp"
#include "optimize/optimize.hpp"
#include "widen/widen.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace afterglow::vm::pipeline {
namespace {

void run_passes(const ir::Module& module, ir::Function& function, const Options& options) {
    const auto report = [&](std::string_view name) {
        if (options.after_pass)
            options.after_pass(name, module, function);
    };
    const auto run = [&](std::string_view name, void (*pass)(const ir::Module&, ir::Function&)) {
        if (options.optimize) {
            pass(module, function);
            report(name);
        }
    };
    report("lowering");

    const bool has_loops = std::ranges::any_of(function.blocks, &ir::Block::repeats);
    run("removing redundancy", optimize::remove_redundancy);
    if (has_loops) {
        run("hoisting", optimize::hoist_invariants);
        run("promoting cells", optimize::promote_cells);
        run("speculating on indexes", optimize::speculate_on_indexes);
    }
    // Code that runs once in a tick is not worth the time that these would add to a reload.
    if (has_loops || function.component != ir::none) {
        run("narrowing to integers", optimize::narrow_to_integers);
        run("flattening branches", optimize::flatten_branches);
        run("hoisting", optimize::hoist_invariants);
        run("removing redundancy", optimize::remove_redundancy);
    }
    if (!options.target)
        return;

    const bool is_wide = options.optimize && options.target->wide && has_loops &&
                         widen::widen_loops(module, function);
    if (is_wide)
        report("widening");
    expand::expand_operations(module, function, options.target->has_subtract_product);
    report("expanding");
    if (is_wide) {
        run("hoisting", optimize::hoist_invariants);
        run("removing redundancy", optimize::remove_redundancy);
    }
    run("holding constants", optimize::hold_constants);
}

/// How many threads are worth having, with the caller's. It is 1 where there is one core.
std::size_t threads_for(const ir::Module& module) {
    constexpr std::size_t values_worth_a_thread = 2000;
    constexpr std::size_t max_threads = 8;
    std::size_t values = 0;
    for (const ir::Function& function : module.functions)
        values += function.values.size();
    const std::size_t cores = std::thread::hardware_concurrency();
    return std::clamp<std::size_t>(
        std::min({values / values_worth_a_thread, module.functions.size(), cores}), 1, max_threads);
}

} // namespace

ir::Module build_module(const Program& program, const Host& host, const Options& options) {
    const TickFloatMode mode;
    ir::Module module = lower::lower_program(program, host);
    // No pass changes more than the function that it is given, so threads can share them out.
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        const TickFloatMode own_mode;
        for (std::size_t index = next++; index < module.functions.size(); index = next++)
            run_passes(module, module.functions[index], options);
    };
    std::vector<std::future<void>> others(threads_for(module) - 1);
    for (std::future<void>& other : others)
        other = std::async(std::launch::async, work);
    work();
    for (std::future<void>& other : others)
        other.get();
    return module;
}

} // namespace afterglow::vm::pipeline
