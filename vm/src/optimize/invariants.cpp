#include "optimize/memory.hpp"
#include "optimize/optimize.hpp"

#include <algorithm>

namespace afterglow::vm::optimize {

using namespace ir;

void hoist_invariants(const Module& module, Function& function) {
    const Flow flow(function);
    const std::vector<RegionSet> writes = writes_of_loops(module, function, flow);

    // The outermost loop around it that `instruction` need not be in.
    const auto loop_to_leave = [&](const Instruction& instruction) {
        const bool is_load = instruction.opcode == Opcode::load && !is_wide(instruction.type);
        std::uint32_t left = none;
        if (!is_load && behaviour(instruction.opcode) != Behaviour::pure)
            return left;
        for (std::uint32_t index = flow.loop_of(instruction.block); index != none;
             index = flow.loops()[index].parent) {
            const auto is_inside = [&](Value operand) {
                return flow.contains(flow.loops()[index], function[operand].block);
            };
            // Wide values stay close to their loop, so that scalar code never has to keep them.
            if (std::ranges::any_of(instruction.operands, is_inside) ||
                (is_load && module.may_change(instruction.immediate, writes[index])) ||
                (is_wide(instruction.type) && left != none))
                break;
            left = index;
        }
        return left;
    };

    for (const BlockId block : function.order) {
        if (flow.loop_of(block) == none)
            continue;
        std::erase_if(function.blocks[block].code, [&](Value value) {
            const std::uint32_t loop = loop_to_leave(function[value]);
            if (loop == none)
                return false;
            const BlockId preheader = flow.loops()[loop].preheader;
            if (function[value].opcode == Opcode::load) {
                const Value index = clamped_index(module.regions[function[value].immediate],
                                                  function, preheader, function[value].operands[0]);
                function[value].operands[0] = index;
            }
            function[value].block = preheader;
            std::vector<Value>& code = function.blocks[preheader].code;
            code.insert(code.end() - 1, value);
            return true;
        });
    }
}

void hold_constants(const Module&, Function& function) {
    const Flow flow(function);
    const auto is_arithmetic = [](const Instruction& user) {
        return (behaviour(user.opcode) == Behaviour::pure || user.opcode == Opcode::branch) &&
               user.opcode != Opcode::maths && user.opcode != Opcode::ask && !is_shift(user.opcode);
    };
    for (std::uint32_t index = 0; index < flow.loops().size(); ++index) {
        if (!flow.is_innermost(index))
            continue;
        std::unordered_map<Value, Value> held;
        for (const BlockId block : blocks_of(function, flow.loops()[index])) {
            for (const Value user : function.blocks[block].code) {
                for (std::size_t at = 0;
                     is_arithmetic(function[user]) && at < function[user].operands.size(); ++at) {
                    const Value constant = function[user].operands[at];
                    const Type type = function[constant].type;
                    if (function[constant].block != none || type == Type::integer)
                        continue;
                    Value& holder = held.try_emplace(constant, none).first->second;
                    if (holder == none) {
                        holder = function.insert_last(
                            flow.loops()[index].preheader,
                            {.opcode = Opcode::hold, .type = type, .operands = {constant}});
                    }
                    function[user].operands[at] = holder;
                }
            }
        }
    }
}

} // namespace afterglow::vm::optimize
