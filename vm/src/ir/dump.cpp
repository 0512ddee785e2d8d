#include "bytecode/operations.hpp"
#include "ir/module.hpp"

#include <fmt/core.h>

namespace afterglow::vm::ir {
namespace {

constexpr std::array type_names = {"", "number", "integer", "number8", "integer8"};
constexpr std::array condition_names = {"<", "<=", "==", "!=", "u<", "u<="};

std::string operand_text(const Function& function, Value value) {
    const Instruction& operand = function[value];
    if (operand.opcode == Opcode::lane_numbers)
        return "0..7";
    if (!operand.is_constant())
        return fmt::format("v{}", value);
    return is_integer(operand.type) ? fmt::format("{}", operand.integer())
                                    : fmt::format("{}f", operand.number());
}

std::string subject_text(const Module& module, const Instruction& instruction) {
    switch (instruction.opcode) {
    case Opcode::load:
    case Opcode::store:
    case Opcode::load_spread:
    case Opcode::gather:
    case Opcode::scatter:
    case Opcode::remember:
    case Opcode::touch:
        return " " + module.regions[instruction.immediate].name;
    case Opcode::maths:
        return fmt::format(" {}", bytecode::operations[instruction.immediate].name);
    case Opcode::select:
    case Opcode::check:
    case Opcode::branch:
    case Opcode::compare:
        return fmt::format(" {}", condition_names[static_cast<std::size_t>(instruction.condition)]);
    case Opcode::parameter:
    case Opcode::spend:
    case Opcode::call:
    case Opcode::ask:
    case Opcode::serve:
        return fmt::format(" #{}", instruction.immediate);
    default:
        return {};
    }
}

std::string instruction_text(const Module& module, const Function& function, Value value) {
    const Instruction& instruction = function[value];
    std::string text = "    ";
    if (instruction.type != Type::nothing) {
        text += fmt::format("v{}: {} = ", value,
                            type_names[static_cast<std::size_t>(instruction.type)]);
    }
    text += opcode_facts[static_cast<std::size_t>(instruction.opcode)].name;
    text += subject_text(module, instruction);
    for (const Value operand : instruction.inputs())
        text += " " + operand_text(function, operand);
    for (const Value operand : instruction.witnessed())
        text += " (" + operand_text(function, operand) + ")";
    return text;
}

} // namespace

std::string dump(const Module& module, const Function& function) {
    std::string text;
    for (const BlockId id : function.order) {
        const Block& block = function.blocks[id];
        text += fmt::format("b{}:", id);
        for (const BlockId predecessor : block.predecessors)
            text += fmt::format(" from b{}", predecessor);
        for (const Value value : block.code)
            text += "\n" + instruction_text(module, function, value);
        for (const BlockId successor : block.successors)
            text += fmt::format(" to b{}", successor);
        text += "\n";
    }
    return text;
}

} // namespace afterglow::vm::ir
