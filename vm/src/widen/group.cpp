#include "widen/group.hpp"

#include <algorithm>

namespace afterglow::vm::widen {

using ir::Condition;

GroupEmitter::GroupEmitter(const Plan& plan, ir::Function& function, ir::Builder& builder,
                           GroupStart start)
    : plan_(plan), function_(function), builder_(builder), start_(std::move(start)),
      masks_(function, builder),
      lane_numbers_(function.add({.opcode = Opcode::lane_numbers, .type = Type::wide_integer})),
      owed_(function.add_local(Type::integer)) {}

void GroupEmitter::attempt(ir::Label& idle) {
    idle_ = &idle;
    known_.firsts = start_.carried;
    for (const Carried& carried : plan_.carried) {
        if (carried.kind == Carried::Kind::recurrence) {
            known_.lanes[carried.phi] = unroll(carried);
        } else if (plan_.shape(carried.phi) == Shape::varying) {
            const Value row = row_from(first(carried.phi), carried.step * plan_.direction());
            known_.lanes[carried.phi] =
                function_[carried.phi].type == Type::integer
                    ? row
                    : builder_.emit(Opcode::to_number, Type::wide_number, {row});
        }
    }
    group_mask_ = masks_.all();
    if (start_.end != none) {
        const Value counters = row_from(first(plan_.counter), std::abs(plan_.step));
        const Value end = spread(start_.end);
        group_mask_ = masks_
                          .compare(Condition::less, plan_.step > 0 ? counters : end,
                                   plan_.step > 0 ? end : counters)
                          .mask;
    }
    known_.occupied.insert(known_.masks[plan_.loop.header] = group_mask_);
    builder_.set(owed_, integer(0));
    if (!plan_.draws.empty())
        builder_.set(drawn_ = function_.add_local(Type::integer), integer(0));
    if (!plan_.inner_loops.empty())
        prepare_inner_loops();

    emit_blocks(0, plan_.loop.latch);
    for (const auto& [store, other] : plan_.hazards)
        keep_apart(store, other);
    watch_steady_values();
}

void GroupEmitter::emit_retreat(ir::Label& label) {
    if (plan_.inner_loops.empty()) {
        label.insert(label.end(), abandon_.begin(), abandon_.end());
        return;
    }
    builder_.place(abandon_);
    function_.blocks[builder_.block()].rare = true;
    builder_.emit(Opcode::waste, Type::nothing, {builder_.get(owed_)});
    if (remembered_ != none)
        builder_.emit(Opcode::undo, Type::nothing, {builder_.get(remembered_)});
    builder_.jump(label);
}

std::size_t GroupEmitter::emit_blocks(std::size_t index, BlockId last) {
    while (index < plan_.order.size() &&
           plan_.flow.position(plan_.order[index]) <= plan_.flow.position(last)) {
        const BlockId block = plan_.order[index];
        if (const auto inner = plan_.inner_loops.find(block); inner != plan_.inner_loops.end()) {
            index = emit_stretch(index, inner->second.loop.latch);
        } else if (const BlockId end = plan_.blocks.at(block).skips_to; end != none) {
            index = emit_stretch(index, end);
        } else {
            emit_block(block, mask_of(block));
            ++index;
        }
    }
    return index;
}

// The mask of a block that follows a branch has been set by that branch.
Value GroupEmitter::mask_of(BlockId block) {
    if (const BlockId twin = plan_.blocks.at(block).twin; twin != none)
        return known_.masks.at(twin);
    if (plan_.inner_loops.contains(block))
        return known_.masks.at(function_.blocks[block].predecessors[0]);
    if (known_.masks.contains(block))
        return known_.masks[block];
    if (const BlockId rival = plan_.blocks.at(block).rival; rival != none) {
        return masks_.narrow(known_.masks.at(plan_.flow.dominator(block)),
                             !LaneTest{known_.masks.at(rival)});
    }
    Value mask = none;
    for (const BlockId from : std::vector(function_.blocks[block].predecessors))
        mask = plan_.is_wide(from) ? masks_.unite(mask, known_.masks.at(from)) : mask;
    return mask;
}

void GroupEmitter::emit_block(BlockId block, Value mask) {
    block_ = block;
    mask_ = known_.masks[block] = mask;
    if (block == plan_.gate) {
        ir::Label busy;
        masks_.leave_if_any(mask_, busy);
        builder_.jump(*idle_);
        builder_.place(busy);
        function_.blocks[builder_.block()].rare = false;
    }
    for (const Value value : std::vector(function_.blocks[block].code)) {
        translate(value);
        if (const auto result = results_.find(value); result != results_.end()) {
            const Value latest = lanes(value);
            builder_.set(result->second,
                         masks_.blend({mask_}, latest, builder_.get(result->second)));
        }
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
    case Opcode::load:
        return load(value);
    case Opcode::store:
        return store(value);
    case Opcode::touch:
        return touch(resolved(value));
    case Opcode::spend:
        return block_ == plan_.loop.latch ? void() : spend(instruction.integer());
    default:
        return define(value);
    }
}

void GroupEmitter::define(Value value) {
    ir::Instruction instruction = function_[value];
    const Shape own = plan_.shape(value);
    if (own == Shape::partial_sum) {
        if (instruction.opcode == Opcode::select)
            known_.tests[value] = test(instruction);
        return;
    }
    Value result = none;
    if (instruction.opcode == Opcode::phi) {
        if (plan_.flow.is_header(block_))
            return;
        result = merge(value);
    } else if (own > Shape::linear) {
        result = instruction.opcode == Opcode::random ? draw(value) : compute(value);
    } else if (plan_.assumed.contains(value)) {
        result = assume_linear(value);
    } else if (own == Shape::linear && instruction.opcode != Opcode::add &&
               instruction.opcode != Opcode::subtract) {
        // A conversion of a counter, or a limit that it never reaches.
        result = first(instruction.operands[0]);
    } else {
        std::ranges::transform(instruction.operands, instruction.operands.begin(),
                               [&](Value input) { return first(input); });
        result = builder_.emit(std::move(instruction));
    }
    (own <= Shape::linear ? known_.firsts : known_.lanes)[value] = result;
}

void GroupEmitter::branch(Value value) {
    const std::array ways = {function_.blocks[block_].successors[0],
                             function_.blocks[block_].successors[1]};
    if (block_ == plan_.loop.header)
        return;
    if (const auto inner = plan_.inner_loops.find(block_);
        inner != plan_.inner_loops.end() && !inner->second.diverges) {
        known_.masks[ways[0]] = known_.masks[ways[1]] = mask_;
        return;
    }
    const LaneTest taken = test(ir::Instruction(function_[value]));
    for (const std::size_t way : {0, 1}) {
        const bool is_only_way = !plan_.is_wide(ways[1 - way]);
        const Value mask = is_only_way ? mask_ : masks_.narrow(mask_, way == 0 ? taken : !taken);
        if (plan_.is_wide(ways[way]))
            known_.masks[ways[way]] = mask;
        else
            masks_.leave_if_any(mask, abandon_);
    }
}

// The input that most ways share needs no blend, and nor does one that comes from no stretch.
Value GroupEmitter::merge(Value phi) {
    std::vector<std::pair<Value, Value>> inputs;
    plan_.for_each_input(
        phi, [&](Value input, BlockId from) { inputs.emplace_back(input, known_.masks.at(from)); });
    if (plan_.shape(phi) <= Shape::linear)
        return first(inputs.front().first);
    const Value base = std::ranges::max(inputs, {}, [&](const std::pair<Value, Value>& way) {
                           return std::pair{!exports_.contains(way.second),
                                            std::ranges::count(inputs, way.first,
                                                               &std::pair<Value, Value>::first)};
                       }).first;
    Value merged = lanes(base);
    for (const auto& [input, mask] : inputs) {
        if (input != base) {
            const Value within = blend_within_stretch(mask, lanes(input), merged);
            merged = within != none
                         ? within
                         : masks_.blend(masks_.test_within(mask, mask_), lanes(input), merged);
        }
    }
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
    if (wide.opcode == Opcode::modulo || wide.opcode == Opcode::maths)
        wide.operands.push_back(wide.opcode == Opcode::modulo ? mask_ : masks_.bits(mask_));
    return builder_.emit(std::move(wide));
}

Value GroupEmitter::first(Value value) {
    const auto found = known_.firsts.find(value);
    return found == known_.firsts.end() ? value : found->second;
}

Value GroupEmitter::lanes(Value value) {
    if (const auto found = known_.lanes.find(value); found != known_.lanes.end())
        return found->second;
    Value wide =
        plan_.shape(value) == Shape::linear ? row_from(first(value)) : spread(first(value));
    if (function_[wide].type != ir::widened(function_[value].type))
        wide = builder_.emit(Opcode::to_number, Type::wide_number, {wide});
    return known_.lanes[value] = wide;
}

Value GroupEmitter::spread(Value scalar) {
    return builder_.emit(Opcode::broadcast, ir::widened(function_[scalar].type), {scalar});
}

Value GroupEmitter::row_from(Value start, std::int32_t stride) {
    const Value offsets = builder_.emit(Opcode::multiply, lane_numbers_, spread(integer(stride)));
    return builder_.emit(Opcode::add, spread(start), offsets);
}

Value GroupEmitter::count_of(Value mask) {
    return builder_.emit(Opcode::count_bits, Type::integer, {masks_.bits(mask)});
}

LaneTest GroupEmitter::test(const ir::Instruction& instruction) {
    const Value a = lanes(instruction.operands[0]);
    return masks_.compare(instruction.condition, a, lanes(instruction.operands[1]));
}

void GroupEmitter::require(Condition condition, Value a, Value b) {
    builder_.require_at_run_time(condition, a, b, abandon_);
}

void GroupEmitter::spend(std::int32_t amount) {
    const Value cost = builder_.emit(Opcode::multiply, count_of(mask_), integer(amount));
    const Value owed = builder_.emit(Opcode::add, builder_.get(owed_), cost);
    builder_.set(owed_, owed);
    owes_ = true;
    if (plan_.is_in_inner_loop(block_))
        require(Condition::less_equal, owed, allowance_);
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
            masks_.leave_if_any(masks_.narrow(group_mask_, !same), abandon_);
        }
    }
}

} // namespace afterglow::vm::widen
