#include "afterglow/vm/machine.hpp"

#include "afterglow/core/float_mode.hpp"
#include "interpreter/interpreter.hpp"
#include "native/native.hpp"
#include "pipeline/pipeline.hpp"
#include "runtime/runtime.hpp"

namespace afterglow::vm {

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
    pipeline::Options passes{.optimize = options.optimize};
    if (is_native) {
        passes.target = {.wide = options.wide && native::wide_supported(),
                         .has_subtract_product = native::wide_supported()};
    }
    const ir::Module module = pipeline::build_module(*program, host, passes);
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

} // namespace afterglow::vm
