#include "lower/lower.hpp"

#include "ir/ssa.hpp"
#include "lower/lowering.hpp"

namespace afterglow::vm::lower {

ProgramLowering::ProgramLowering(const Program& program, const Host& host_table)
    : code(*program.code), layout(*program.layout), host(host_table), facts(survey_calls(code)),
      regions(add_regions(layout, module.regions)) {
    constexpr std::int64_t free_growth = 12'000;
    growth_left_ = free_growth;
    module.generator = regions.generator;
    for (const FunctionFacts& function : facts)
        growth_left_ += function.size / 2;
}

ir::Module ProgramLowering::run() {
    const auto entry_for = [&](std::optional<std::uint32_t> source) {
        return source ? function_for(*source, true) : none;
    };
    // Ticks come first, so that the room for inlining and unrolling goes to them.
    module.top.tick = entry_for(code.top.tick);
    for (const bytecode::Entry& scene : code.scenes)
        module.scenes.push_back({.tick = entry_for(scene.tick)});
    module.top.start = entry_for(code.top.start);
    for (std::size_t scene = 0; scene < code.scenes.size(); ++scene)
        module.scenes[scene].start = entry_for(code.scenes[scene].start);

    while (module.functions.size() < queue_.size()) {
        const auto [source, is_entry] = queue_[module.functions.size()];
        ir::Function function{.source = source,
                              .component = is_entry ? none : facts[source].component};
        Context context{*this, function};
        lower_function(context, is_entry);
        ir::build_ssa(function);
        module.functions.push_back(std::move(function));
    }
    gather_writes();
    return std::move(module);
}

std::uint32_t ProgramLowering::function_for(std::uint32_t source, bool is_entry) {
    const auto [entry, is_new] = functions_.try_emplace({source, is_entry}, queue_.size());
    if (is_new)
        queue_.push_back(entry->first);
    return entry->second;
}

std::uint32_t ProgramLowering::request_for(const ir::Request& request) {
    const auto [entry, is_new] = requests_.try_emplace(request, module.requests.size());
    if (is_new) {
        module.requests.push_back(request);
        module.request_writes.push_back(writes_of(request));
    }
    return entry->second;
}

bool ProgramLowering::may_grow(std::uint32_t size) {
    const bool fits = size <= growth_left_;
    growth_left_ -= fits ? size : 0;
    return fits;
}

ir::RegionSet ProgramLowering::writes_of(const ir::Request& request) const {
    ir::RegionSet writes;
    if (request.op == Op::spawn)
        return regions.pools[request.index].all;
    const bool is_call = request.op == Op::host_call;
    if (request.op == Op::clear ||
        (is_call && host.functions[request.index].effect == Effect::writes))
        return writes.set();
    if (is_call || request.service == ir::Service::open_rows) {
        writes.set(regions.generator % writes.size());
        for (std::size_t cell = 0; cell < host.cells.size(); ++cell)
            writes.set(cell % writes.size());
    }
    return writes;
}

void ProgramLowering::gather_writes() {
    std::map<std::uint32_t, std::vector<ir::Function*>> components;
    for (ir::Function& function : module.functions)
        components[function.component].push_back(&function);
    for (const auto& [component, members] : components) {
        ir::RegionSet writes;
        for (const ir::Function* member : members)
            for (const ir::Instruction& instruction : member->values)
                module.add_writes(instruction, writes);
        for (ir::Function* member : members)
            member->writes = writes;
    }
}

ir::Module lower_program(const Program& program, const Host& host) {
    return ProgramLowering(program, host).run();
}

} // namespace afterglow::vm::lower
