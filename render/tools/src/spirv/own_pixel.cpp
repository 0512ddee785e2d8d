#include "spirv/own_pixel.hpp"

#include "spirv/data_flow.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

namespace afterglow::render {
namespace {

/// SPIR-V has no id 0, so here it stands for any value that is not a whole copy of another.
constexpr Id anything = 0;

/// An edge to each value or variable from all that it may be a copy of. What a call returns has
/// none, since the proof starts from such results.
Graph find_copies(const SpirvModule& module) {
    const DataFlow flow(module);
    Graph copies;
    for (const Instruction& instruction : module.instructions) {
        const auto& [op, operands] = instruction;
        const bool moves = op == spv::OpLoad || op == spv::OpStore || op == spv::OpFunctionCall;
        for (const std::span<const Flow> steps :
             {flow.before(instruction), flow.after(instruction)})
            for (const Flow& step : steps)
                if (op != spv::OpFunctionCall || step.to != operands[1])
                    copies.emplace(moves && step.from.size() == 1 ? step.from[0] : anything,
                                   step.to);
        if (op == spv::OpVariable && operands.size() > 3) // It has an initializer.
            copies.emplace(anything, operands[1]);
        if (op == spv::OpExtInst && operands[3] == GLSLstd450Modf) // It writes to its argument.
            copies.emplace(anything, flow.whole(operands[5]));
    }
    return copies;
}

/// `origins`, and all that never holds anything but a copy of one of them.
Ids only_copies_of(const Ids& origins, const Graph& copies) {
    Ids found = reachable(copies, origins);
    Ids others;
    for (const auto& [from, to] : copies)
        if (!found.contains(from))
            others.insert(to);
    for (const Id mixed : reachable(copies, std::move(others)))
        found.erase(mixed);
    return found;
}

/// The results of the calls of a function that has no parameter, or is passed one of `arguments`.
Ids results_of(const SpirvModule& module, std::string_view name, const Ids& arguments = {}) {
    const Id function = module.named(name);
    Ids results;
    for (const auto& [op, operands] : module.instructions)
        if (op == spv::OpFunctionCall && operands[2] == function &&
            (operands.size() == 3 || arguments.contains(operands[3])))
            results.insert(operands[1]);
    return results;
}

} // namespace

void use_own_pixel(SpirvModule& module, std::span<PoolNeed> pools) {
    const Id previous = module.named("previous(vf2;");
    const Id pixel_at = module.named("ag_pixel_at(vf2;");
    if (previous == 0 && pixel_at == 0)
        return;
    const Graph copies = find_copies(module);
    const Ids coordinates = only_copies_of(results_of(module, "ag_coordinate("), copies);
    const Ids points = only_copies_of(results_of(module, "game_point(vf2;", coordinates), copies);
    const Id previous_here = module.named("ag_previous_here(");
    const Id pixel = module.named("ag_pixel");

    Id caller = 0;
    for (Instruction& instruction : module.instructions) {
        const std::vector<Id>& operands = instruction.operands;
        if (instruction.op == spv::OpFunction)
            caller = operands[1];
        if (instruction.op != spv::OpFunctionCall)
            continue;
        const Id called = operands[2];
        if (called == previous && coordinates.contains(operands[3])) {
            instruction = {spv::OpFunctionCall, {operands[0], operands[1], previous_here}};
        } else if (called == pixel_at && points.contains(operands[3])) {
            instruction = {spv::OpLoad, {operands[0], operands[1], pixel}};
        } else if (called == pixel_at) {
            for (std::size_t kind = 0; kind < pools.size(); ++kind)
                if (module.names[caller] == fmt::format("ag_first_{}(vf2;", kind))
                    pools[kind].at_pixel = false;
        }
    }
}

} // namespace afterglow::render
