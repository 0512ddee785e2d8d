#include "widen/group.hpp"

#include <algorithm>

namespace afterglow::vm::widen {

using ir::Condition;

GroupEmitter::GroupEmitter(const ir::Module& module, ir::Function& function, const ir::Flow& flow,
                           const Plan& plan, ir::Builder& builder,
                           std::unordered_map<Value, Value> starts, ir::Label& abandon)
    : module_(module), function_(function), flow_(flow), plan_(plan), builder_(builder),
      abandon_(abandon), masks_(function, builder),
      lane_numbers_(function.add({.opcode = Opcode::lane_numbers, .type = Type::wide_integer})),
      firsts_(std::move(starts)) {}

void GroupEmitter::attempt(ir::Label& idle) {
    for (const BlockId block : plan_.order) {
        enter(block);
        if (block == plan_.gate) {
            ir::Label busy;
            masks_.leave_if_any(mask_, busy);
            builder_.jump(idle);
            builder_.place(busy);
            function_.blocks[builder_.block()].rare = false;
        }
        for (std::size_t index = 0; index < function_.blocks[block].code.size(); ++index) {
            translate(function_.blocks[block].code[index]);
        }
    }
    for (const auto& [store, other] : plan_.hazards) {
        keep_apart(store, other);
    }
    watch_steady_values();
}

// The mask of a block that follows a branch has been set by that branch.
void GroupEmitter::enter(BlockId block) {
    block_ = block;
    if (block == plan_.loop.header) {
        block_masks_[block] = masks_.all();
    } else if (!block_masks_.contains(block)) {
        const BlockId above = flow_.dominator(block);
        Value mask = none;
        if (plan_.blocks.at(block).share == plan_.blocks.at(above).share) {
            mask = block_masks_[above];
        } else {
            for (const BlockId from : std::vector(function_.blocks[block].predecessors)) {
                mask = plan_.is_wide(from) ? masks_.unite(mask, block_masks_[from]) : mask;
            }
        }
        block_masks_[block] = mask;
    }
    mask_ = block_masks_[block];
    if (plan_.blocks.at(block).usual) {
        usual_masks_.insert(mask_);
    }
}

void GroupEmitter::translate(Value value) {
    const ir::Instruction instruction = function_[value];
    switch (instruction.opcode) {
    case Opcode::jump:
        return;
    case Opcode::branch:
        return branch(value);
    case Opcode::check:
        return check(instruction);
    case Opcode::store:
        return store(value);
    case Opcode::touch: {
        Value& mask = touches_.try_emplace({instruction.immediate, instruction.operands[0]}, none)
                          .first->second;
        mask = masks_.unite(mask, mask_);
        return;
    }
    case Opcode::spend:
        if (block_ != plan_.loop.latch) {
            spent_.emplace_back(mask_, instruction.immediate);
        }
        return;
    default:
        break;
    }

    const Shape shape = plan_.shape(value);
    if (shape == Shape::partial_sum) {
        if (instruction.opcode == Opcode::select) {
            tests_[value] = test(instruction);
        }
    } else if (instruction.opcode == Opcode::load) {
        const Value loaded = load(value);
        (shape == Shape::uniform ? firsts_ : lanes_)[value] = loaded;
    } else if (instruction.opcode == Opcode::phi) {
        if (block_ != plan_.loop.header) {
            const Value merged = merge(value);
            (shape <= Shape::linear ? firsts_ : lanes_)[value] = merged;
        }
    } else if (shape > Shape::linear) {
        const Value computed = compute(value);
        lanes_[value] = computed;
    } else if (shape == Shape::linear && instruction.opcode != Opcode::add &&
               instruction.opcode != Opcode::subtract) {
        // A conversion of a counter, or a limit that it never reaches.
        firsts_[value] = first(instruction.operands[0]);
    } else {
        ir::Instruction copy = instruction;
        std::ranges::transform(copy.operands, copy.operands.begin(),
                               [&](Value input) { return first(input); });
        firsts_[value] = builder_.emit(std::move(copy));
    }
}

void GroupEmitter::branch(Value value) {
    const std::array ways = {function_.blocks[block_].successors[0],
                             function_.blocks[block_].successors[1]};
    if (block_ == plan_.loop.header) {
        block_masks_[ways[0]] = mask_;
        return;
    }
    const LaneTest taken = test(ir::Instruction(function_[value]));
    for (const std::size_t way : {0, 1}) {
        const bool is_only_way = !plan_.is_wide(ways[1 - way]);
        const Value mask = is_only_way ? mask_ : masks_.narrow(mask_, way == 0 ? taken : !taken);
        if (plan_.is_wide(ways[way])) {
            block_masks_[ways[way]] = mask;
        } else {
            masks_.leave_if_any(mask, abandon_);
        }
    }
}

Value GroupEmitter::merge(Value phi) {
    Value merged = none;
    for_each_wide_input(function_, plan_, phi, [&](Value input, BlockId from) {
        if (plan_.shape(phi) <= Shape::linear) {
            merged = first(input);
        } else {
            merged = merged == none ? lanes(input)
                                    : masks_.blend(masks_.test_within(block_masks_[from], mask_),
                                                   lanes(input), merged);
        }
    });
    return merged;
}

Value GroupEmitter::compute(Value value) {
    ir::Instruction wide = function_[value];
    if (wide.opcode == Opcode::select) {
        const LaneTest chosen = test(wide);
        const Value if_true = lanes(wide.operands[2]);
        return masks_.blend(chosen, if_true, lanes(wide.operands[3]));
    }
    std::ranges::transform(wide.operands, wide.operands.begin(),
                           [&](Value input) { return lanes(input); });
    wide.type = ir::widened(wide.type);
    if (wide.type == Type::wide_integer &&
        (wide.opcode == Opcode::divide || wide.opcode == Opcode::modulo)) {
        // AVX2 cannot divide integers, but these are small enough to divide as floats.
        const Value dividend =
            builder_.emit(Opcode::to_number, Type::wide_number, {wide.operands[0]});
        const Value divisor =
            builder_.emit(Opcode::to_number, Type::wide_number, {wide.operands[1]});
        const Value quotient = builder_.emit(Opcode::to_integer, wide.type,
                                             {builder_.emit(Opcode::divide, dividend, divisor)});
        return wide.opcode == Opcode::divide
                   ? quotient
                   : builder_.emit(Opcode::subtract, wide.operands[0],
                                   builder_.emit(Opcode::multiply, quotient, wide.operands[1]));
    }
    if (wide.opcode == Opcode::modulo || wide.opcode == Opcode::maths) {
        wide.operands.push_back(wide.opcode == Opcode::modulo ? mask_ : masks_.bits(mask_));
    }
    return builder_.emit(std::move(wide));
}

Value GroupEmitter::first(Value value) {
    const auto found = firsts_.find(value);
    return found == firsts_.end() ? value : found->second;
}

Value GroupEmitter::lanes(Value value) {
    if (const auto found = lanes_.find(value); found != lanes_.end()) {
        return found->second;
    }
    Value wide =
        plan_.shape(value) == Shape::linear ? row_from(first(value)) : spread(first(value));
    if (function_[wide].type != ir::widened(function_[value].type)) {
        wide = builder_.emit(Opcode::to_number, Type::wide_number, {wide});
    }
    return lanes_[value] = wide;
}

Value GroupEmitter::spread(Value scalar) {
    return builder_.emit(Opcode::broadcast, ir::widened(function_[scalar].type), {scalar});
}

Value GroupEmitter::row_from(Value start) {
    return builder_.emit(Opcode::add, spread(start), lane_numbers_);
}

LaneTest GroupEmitter::test(const ir::Instruction& instruction) {
    const Value a = lanes(instruction.operands[0]);
    return masks_.compare(instruction.condition, a, lanes(instruction.operands[1]));
}

void GroupEmitter::require(Condition condition, Value a, Value b) {
    builder_.require_at_run_time(condition, a, b, abandon_);
}

void GroupEmitter::watch_steady_values() {
    for (const Carried& carried : plan_.carried) {
        const Value next = function_[carried.phi].operands[1];
        if (carried.kind == Carried::Kind::steady && first(next) != first(carried.phi)) {
            const Value before = lanes(carried.phi);
            const Value change =
                builder_.emit(Opcode::bit_xor, Type::wide_integer, {lanes(next), before});
            const LaneTest same =
                masks_.compare(Condition::equal, change, function_.constant(Type::wide_integer, 0));
            masks_.leave_if_any(masks_.narrow(masks_.all(), !same), abandon_);
        }
    }
}

// Works back from the end of the turn, to find in which lanes each term is really added.
Value GroupEmitter::total(const Carried& sum) {
    std::unordered_map<Value, Value> demands{{function_[sum.phi].operands[1], masks_.all()}};
    const auto demand = [&](Value value, Value mask) {
        Value& known = demands.try_emplace(value, none).first->second;
        known = masks_.unite(known, mask);
    };
    std::vector<std::pair<Value, Value>> terms;
    for (std::size_t index = sum.chain.size(); index-- > 0;) {
        const Value value = sum.chain[index];
        const ir::Instruction link = function_[value];
        if (!demands.contains(value)) {
            continue;
        }
        const Value mask = demands[value];
        if (link.opcode == Opcode::phi) {
            for_each_wide_input(function_, plan_, value, [&](Value input, BlockId from) {
                demand(input, masks_.narrow(mask, {block_masks_[from]}));
            });
        } else if (link.opcode == Opcode::select) {
            demand(link.operands[2], masks_.narrow(mask, tests_[value]));
            demand(link.operands[3], masks_.narrow(mask, !tests_[value]));
        } else {
            terms.insert(terms.begin(), {value, mask});
            demand(link.operands[link.operands[0] == term_of(function_, plan_, value) ? 1 : 0],
                   mask);
        }
    }

    const Type type = function_[sum.phi].type;
    Value result = first(sum.phi);
    std::vector<Value> addends;
    Value any = none;
    for (const auto& [value, mask] : terms) {
        const Opcode opcode = function_[value].opcode;
        const Value term = term_of(function_, plan_, value);
        if (sum.kind == Carried::Kind::tally) {
            Value count = builder_.emit(Opcode::count_bits, Type::integer, {masks_.bits(mask)});
            count = type == Type::integer ? count : builder_.emit(Opcode::to_number, type, {count});
            result = builder_.emit(opcode, result, builder_.emit(Opcode::multiply, count, term));
            continue;
        }
        // Adding -0 changes no number, not even a zero.
        const Value addend = opcode == Opcode::add
                                 ? lanes(term)
                                 : builder_.emit(Opcode::negate, Type::wide_number, {lanes(term)});
        addends.push_back(masks_.blend({mask}, addend, spread(function_.number(-0.0F))));
        any = masks_.unite(any, mask);
    }
    if (addends.empty()) {
        return result;
    }
    addends.insert(addends.begin(), {result, masks_.bits(any)});
    return builder_.emit(Opcode::ordered_sum, type, std::move(addends));
}

} // namespace afterglow::vm::widen
