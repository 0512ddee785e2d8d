#include "widen/group.hpp"

namespace afterglow::vm::widen {

// Works back from the end of the turn, to find in which lanes each term is really added.
Value GroupEmitter::total(const Carried& sum) {
    std::unordered_map<Value, Value> demands{{function_[sum.phi].operands[1], group_mask_}};
    const auto demand = [&](Value value, Value mask) {
        Value& known = demands.try_emplace(value, none).first->second;
        known = masks_.unite(known, mask);
    };
    std::vector<std::pair<Value, Value>> terms;
    for (std::size_t index = sum.chain.size(); index-- > 0;) {
        const Value value = sum.chain[index];
        const ir::Instruction link = function_[value];
        if (!demands.contains(value))
            continue;
        const Value mask = demands[value];
        if (link.opcode == Opcode::phi) {
            plan_.for_each_input(
                value,
                [&](Value input, BlockId from) {
                    demand(input, masks_.narrow(mask, {known_.masks[from]}));
                });
        } else if (link.opcode == Opcode::select) {
            demand(link.operands[2], masks_.narrow(mask, known_.tests[value]));
            demand(link.operands[3], masks_.narrow(mask, !known_.tests[value]));
        } else {
            terms.insert(terms.begin(), {value, mask});
            demand(link.operands[link.operands[0] == term_of(plan_, value) ? 1 : 0], mask);
        }
    }

    Value result = first(sum.phi);
    std::vector<Value> addends;
    Value any = none;
    for (const auto& [value, mask] : terms) {
        const Opcode opcode = function_[value].opcode;
        const Value term = term_of(plan_, value);
        if (sum.kind == Carried::Kind::tally) {
            const Value each = integer(static_cast<std::int32_t>(function_[term].value()));
            result = builder_.emit(opcode, result,
                                   builder_.emit(Opcode::multiply, count_of(mask), each));
            continue;
        }
        // Adding -0 changes no number, not even a zero.
        const Value addend = opcode == Opcode::add
                                 ? lanes(term)
                                 : builder_.emit(Opcode::negate, Type::wide_number, {lanes(term)});
        addends.push_back(masks_.blend({mask}, addend, spread(function_.number(-0.0F))));
        any = masks_.unite(any, mask);
    }
    if (addends.empty())
        return result;
    addends.insert(addends.begin(), {result, masks_.bits(any)});
    return builder_.emit(Opcode::ordered_sum, Type::number, std::move(addends));
}

} // namespace afterglow::vm::widen
