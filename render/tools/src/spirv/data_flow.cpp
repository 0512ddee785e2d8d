#include "spirv/data_flow.hpp"

namespace afterglow::render {
namespace {

/// The operands whose floats go into the result of an instruction.
std::span<const Id> ingredients(const Instruction& instruction) {
    const std::span<const Id> operands = instruction.operands;
    switch (instruction.op) {
    case spv::OpFNegate:
    case spv::OpFAdd:
    case spv::OpFSub:
    case spv::OpFMul:
    case spv::OpFDiv:
    case spv::OpFMod:
    case spv::OpDot:
    case spv::OpVectorTimesScalar:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesScalar:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
    case spv::OpCompositeConstruct:
    case spv::OpCopyObject:
        return operands.subspan(2);
    case spv::OpCompositeExtract:
    case spv::OpVectorExtractDynamic:
        return operands.subspan(2, 1);
    case spv::OpCompositeInsert:
    case spv::OpVectorShuffle:
        return operands.subspan(2, 2);
    case spv::OpExtInst:
        return operands.subspan(4);
    default:
        return {};
    }
}

} // namespace

DataFlow::DataFlow(const SpirvModule& module)
    : first_(module.instructions.data()), parameters_(module.parameters()) {
    Ids locals;
    for (const auto& [op, operands] : module.instructions) {
        if (op == spv::OpFunction || op == spv::OpFunctionParameter || op == spv::OpVariable)
            holders_.insert(operands[1]);
        if (op == spv::OpAccessChain)
            wholes_.emplace(operands[1], whole(operands[2]));
        if (op == spv::OpVariable && operands[2] == spv::StorageClassFunction)
            locals.insert(operands[1]);
        if (op == spv::OpLoad && locals.contains(whole(operands[2])))
            loaded_locals_.insert(whole(operands[2]));
    }
    Id function = 0;
    for (const Instruction& instruction : module.instructions) {
        if (instruction.op == spv::OpFunction)
            function = instruction.operands[1];
        steps_.push_back(read(instruction, function));
    }
}

Id DataFlow::whole(Id pointer) const {
    const auto found = wholes_.find(pointer);
    return found != wholes_.end() ? found->second : pointer;
}

/// A variable that has only a part written keeps the rest.
Flow DataFlow::store(Id pointer, Id value) const {
    const Id variable = whole(pointer);
    return variable == pointer ? Flow{variable, {value}} : Flow{variable, {variable, value}};
}

DataFlow::Step DataFlow::read(const Instruction& instruction, Id function) {
    const std::vector<Id>& operands = instruction.operands;
    switch (instruction.op) {
    case spv::OpLoad:
        return {{Flow{operands[1], {whole(operands[2])}}}};
    case spv::OpStore:
        return {{store(operands[0], operands[1])}};
    case spv::OpSelect:
        return {{Flow{operands[1], {operands[3], operands[4]}, operands[2]}}};
    case spv::OpReturnValue:
        return {{Flow{function, {operands[0]}}}};
    case spv::OpFunctionCall:
        return read_call(instruction);
    default:
        const std::span<const Id> from = ingredients(instruction);
        return from.empty() ? Step() : Step{{Flow{operands[1], {from.begin(), from.end()}}}};
    }
}

/// glslang passes each argument that is not `const` in a local variable of its own, which it loads
/// again only for an `out` or `inout` parameter. Only then does anything flow back.
DataFlow::Step DataFlow::read_call(const Instruction& call) {
    const Id function = call.operands[2];
    Step step{.after = {Flow{call.operands[1], {function}}}};
    const Id* argument = call.operands.data() + 3;
    for (const Id parameter : parameters_[function]) {
        step.before.push_back({parameter, {whole(*argument)}});
        if (loaded_locals_.contains(*argument))
            step.after.push_back({*argument, {parameter}});
        ++argument;
    }
    return step;
}

Ids DataFlow::leading_to(Ids ends, const Ids& stops) const {
    Graph sources;
    for (const Step& step : steps_) {
        for (const std::vector<Flow>* flows : {&step.before, &step.after})
            for (const Flow& flow : *flows)
                for (const Id source : stops.contains(flow.to) ? std::span<const Id>() : flow.from)
                    sources.emplace(flow.to, source);
    }
    return reachable(sources, std::move(ends));
}

} // namespace afterglow::render
