#include "inspect/dump.hpp"

#include "afterglow/vm/inspect.hpp"
#include "bytecode/code.hpp"
#include "pipeline/pipeline.hpp"

#include <fmt/format.h>

namespace afterglow::vm::inspect {
namespace {

using ir::Opcode;

constexpr std::array type_names = {"", "number", "integer", "number8", "integer8", "long"};
constexpr std::array condition_names = {"<", "<=", "==", "!=", "u<", "u<="};

constexpr std::array opcode_names = {
#define AFTERGLOW_OPCODE(name, behaviour, signatures) #name,
    AFTERGLOW_OPCODES(AFTERGLOW_OPCODE)
#undef AFTERGLOW_OPCODE
};

const char* type_name(ir::Type type) {
    return type_names[static_cast<std::size_t>(type)];
}

/// It takes nothing for granted, since the verifier shows broken functions with it.
class Printer {
public:
    Printer(const ir::Module& module, const Program& program, const Host& host)
        : module_(module), program_(program), host_(host) {}

    std::string heading(std::uint32_t index) const {
        const ir::Function& function = module_.functions[index];
        std::vector<const char*> parameters(function.parameters.size());
        std::ranges::transform(function.parameters, parameters.begin(), type_name);
        return fmt::format("function {}({}): {}\n", function_name(index),
                           fmt::join(parameters, ", "), type_name(function.result));
    }

    std::string blocks(const ir::Function& function) const {
        std::string text;
        for (const ir::BlockId id : function.order) {
            const ir::Block& block = function.blocks.at(id);
            text += fmt::format("b{}:", id);
            if (!block.predecessors.empty())
                text += fmt::format(" from b{}", fmt::join(block.predecessors, ", b"));
            text += block.rare ? " ; rare" : block.repeats ? " ; loop" + at(block.loop_place) : "";
            for (const ir::Value value : block.code)
                text += "\n    " + instruction_text(function, value);
            if (!block.successors.empty())
                text += fmt::format(" to b{}", fmt::join(block.successors, " else b"));
            text += "\n";
        }
        return text;
    }

private:
    std::string at(Place place) const {
        if (place == 0)
            return {};
        const Location location = program_.code->sources.locate(place);
        return fmt::format(" at {}:{}", location.file, location.line);
    }

    std::string function_name(std::uint32_t index) const {
        const std::uint32_t source = module_.functions[index].source;
        const std::string& name = program_.code->functions[source].name;
        return fmt::format("#{} {}", index, name);
    }

    std::string_view request_name(const ir::Request& request) const {
        if (request.op == bytecode::Op::host_call)
            return host_.functions[request.index].name;
        if (request.service == ir::Service::open_rows)
            return host_.iterators[request.index].name;
        if (request.service == ir::Service::operation)
            return bytecode::operation(request.op).name;
        return request.service == ir::Service::count_rows ? "count_rows" : "close_rows";
    }

    /// What the immediate or the condition says, if anything.
    std::string subject_text(const ir::Instruction& instruction) const {
        const std::uint32_t number = instruction.immediate;
        if (ir::names_region(instruction.opcode) && number < module_.regions.size())
            return " " + module_.regions[number].name;
        if (instruction.opcode == Opcode::call)
            return " " + function_name(number);
        if (ir::calls_out(instruction.opcode) && number < module_.requests.size())
            return fmt::format(" {}", request_name(module_.requests[number]));
        switch (instruction.opcode) {
        case Opcode::maths:
            return fmt::format(" {}", bytecode::operations.at(number).name);
        case Opcode::select:
        case Opcode::check:
        case Opcode::branch:
        case Opcode::compare:
            return fmt::format(" {}",
                               condition_names[static_cast<std::size_t>(instruction.condition)]);
        case Opcode::parameter:
        case Opcode::spend:
        case Opcode::extract:
            return fmt::format(" #{}", number);
        default:
            return {};
        }
    }

    static std::string operand_text(const ir::Function& function, ir::Value value) {
        if (value >= function.values.size())
            return "none";
        const ir::Instruction& operand = function[value];
        if (operand.opcode == Opcode::lane_numbers)
            return "0..7";
        if (!operand.is_constant())
            return fmt::format("v{}", value);
        return is_integer(operand.type) ? fmt::format("{}", operand.integer())
                                        : fmt::format("{}f", operand.number());
    }

    std::string instruction_text(const ir::Function& function, ir::Value value) const {
        const ir::Instruction& instruction = function.values.at(value);
        std::string text;
        if (instruction.type != ir::Type::nothing)
            text += fmt::format("v{}: {} = ", value, type_name(instruction.type));
        text += opcode_name(instruction.opcode);
        text += subject_text(instruction);
        for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
            const std::string operand = operand_text(function, instruction.operands[index]);
            const bool is_witness = index + instruction.witnesses >= instruction.operands.size();
            text += is_witness ? " (" + operand + ")" : " " + operand;
        }
        if (instruction.site < module_.sites.size())
            text += at(module_.sites[instruction.site].place);
        return text;
    }

    const ir::Module& module_;
    const Program& program_;
    const Host& host_;
};

} // namespace

std::string_view opcode_name(Opcode opcode) {
    return opcode_names[static_cast<std::size_t>(opcode)];
}

std::string dump(const Program& program, const Host& host, const ir::Module& module,
                 const ir::Function& function) {
    return Printer(module, program, host).blocks(function);
}

} // namespace afterglow::vm::inspect

namespace afterglow::vm {

std::string list_ir(const Program& program, const Host& host) {
    const ir::Module module = pipeline::build_module(program, host, {.target = pipeline::Target{}});
    const inspect::Printer printer(module, program, host);
    std::string text;
    for (std::uint32_t index = 0; index < module.functions.size(); ++index)
        text += printer.heading(index) + printer.blocks(module.functions[index]) + "\n";
    return text;
}

} // namespace afterglow::vm
