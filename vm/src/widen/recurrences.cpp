// Numbers that each turn computes from the last, such as `angle += 0.1`. A group first works out
// their eight values one by one, and the rest of each turn is then independent.
#include "widen/group.hpp"

#include <algorithm>

namespace afterglow::vm::widen {

bool find_recurrence(const Plan& plan, Carried& recurrence) {
    constexpr std::size_t max_length = 12;
    const ir::Function& function = plan.function;
    std::set<Value> parts;
    for (std::vector<Value> waiting{function[recurrence.phi].operands[1]}; !waiting.empty();) {
        const Value value = plan.past_phis(waiting.back());
        waiting.pop_back();
        const ir::Instruction& part = function[value];
        if (value == recurrence.phi || !plan.is_wide(part.block) || !parts.insert(value).second)
            continue;
        if (ir::behaviour(part.opcode) != ir::Behaviour::pure || part.opcode == Opcode::maths ||
            !plan.is_in_every_turn(part.block) || parts.size() > max_length)
            return false;
        waiting.insert(waiting.end(), part.operands.begin(), part.operands.end());
    }
    if (parts.empty() || plan.step < 0 || function[recurrence.phi].type != Type::number)
        return false;
    recurrence.chain.clear();
    plan.for_each_value([&](Value value) {
        if (parts.contains(value))
            recurrence.chain.push_back(value);
    });
    return true;
}

Value GroupEmitter::unroll(const Carried& recurrence) {
    std::vector<Value> turns{start_.carried.at(recurrence.phi)};
    for (std::int32_t lane = 0; lane < ir::lanes; ++lane) {
        std::unordered_map<Value, Value> copies{{recurrence.phi, turns.back()}};
        for (const Value value : recurrence.chain) {
            ir::Instruction copy = function_[value];
            for (Value& operand : copy.operands) {
                operand = plan_.past_phis(operand);
                operand = copies.contains(operand) ? copies[operand] : operand;
            }
            copies[value] = builder_.emit(std::move(copy));
        }
        turns.push_back(copies[recurrence.chain.back()]);
    }
    after_eight_turns_[recurrence.phi] = turns.back();
    turns.pop_back();
    return builder_.emit(Opcode::pack, Type::wide_number, std::move(turns));
}

Value GroupEmitter::latest(const Carried& recurrence) {
    if (group_mask_ == masks_.all())
        return after_eight_turns_.at(recurrence.phi);
    return builder_.emit(
        Opcode::last_active, Type::number,
        {group_mask_, lanes(function_[recurrence.phi].operands[1]), first(recurrence.phi)});
}

} // namespace afterglow::vm::widen
