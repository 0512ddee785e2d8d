#include "widen/group.hpp"

namespace afterglow::vm::widen {

using ir::Condition;

void GroupEmitter::check(const ir::Instruction& instruction) {
    const Value a = instruction.operands[0];
    const Value b = instruction.operands[1];
    // Where nearly every turn comes, it costs little to abandon a group for lanes that did not.
    if (plan_.blocks.at(block_).usual && instruction.condition == Condition::below &&
        function_[b].is_constant() && plan_.shape(a) <= Shape::linear) {
        const std::uint32_t size = function_[b].immediate;
        const std::uint32_t reach = plan_.shape(a) == Shape::linear ? ir::lanes - 1 : 0;
        require(Condition::below, first(a),
                function_.constant(Type::integer, size - std::min(size, reach)));
        proven_.try_emplace(a, size);
        return;
    }
    masks_.leave_if_any(masks_.narrow(mask_, !test(instruction)), abandon_);
}

// The first lane if the others follow it, or else a number far outside any region.
Value GroupEmitter::run_start(Value index) {
    constexpr std::int32_t nowhere = -(1 << 30);
    for (std::size_t side = 0; side < 2 && function_[index].opcode == Opcode::add; ++side) {
        if (const Value shift = function_[index].operands[side];
            plan_.shape(shift) == Shape::uniform) {
            return builder_.emit(Opcode::add, run_start(function_[index].operands[1 - side]),
                                 first(shift));
        }
    }
    const Value start = builder_.emit(Opcode::first_lane, Type::integer, {lanes(index)});
    const LaneTest in_line = masks_.compare(Condition::equal, lanes(index), row_from(start));
    return builder_.select(Condition::equal, masks_.bits(in_line.mask), masks_.bits(masks_.all()),
                           start, function_.integer(nowhere));
}

Value GroupEmitter::start_of(const ir::Instruction& access) {
    const Value index = access.operands[0];
    const Shape shape = plan_.shape(index);
    const std::uint32_t size = module_.regions[access.immediate].size;
    if (shape == Shape::near_linear) {
        return run_start(index);
    }
    // Each lane that runs has had its index checked, or needs no check.
    if (mask_ == masks_.all()) {
        proven_.try_emplace(index, size);
        return first(index);
    }
    if (const auto proof = proven_.find(index); proof != proven_.end() && proof->second <= size) {
        return first(index);
    }
    const Value reach = function_.integer(shape == Shape::linear ? ir::lanes - 1 : 0);
    const Value last =
        builder_.emit(Opcode::add, function_.constant(Type::integer, size - 1), reach);
    const Value confined =
        builder_.emit(Opcode::confine, builder_.emit(Opcode::add, first(index), reach), last);
    return builder_.emit(Opcode::subtract, confined, reach);
}

Value GroupEmitter::load(Value value) {
    const ir::Instruction access = function_[value];
    const Cells cells{access.immediate, access.operands[0]};
    const Shape shape = plan_.shape(cells.second);
    const Type type = shape == Shape::uniform ? access.type : ir::widened(access.type);
    const Value start = starts_[value] =
        shape == Shape::varying ? function_.integer(-1) : start_of(access);
    Value result = none;
    if (shape > Shape::linear) {
        result = builder_.emit(Opcode::gather, type, {lanes(cells.second), mask_, start},
                               access.immediate);
    } else if (loaded_.contains(cells)) {
        result = loaded_[cells];
    } else {
        result = loaded_[cells] = builder_.emit(Opcode::load, type, {start}, access.immediate);
    }
    const auto stored = stores_.find(cells);
    return stored == stores_.end() ? result
                                   : masks_.blend(masks_.test_within(stored->second.mask, mask_),
                                                  stored->second.value, result);
}

void GroupEmitter::store(Value value) {
    const ir::Instruction access = function_[value];
    const Value start = starts_[value] = start_of(access);
    if (plan_.is_mirror(function_, value)) {
        return;
    }
    if (plan_.shape(access.operands[0]) == Shape::near_linear) {
        require(Condition::below, start,
                function_.constant(Type::integer, module_.regions[access.immediate].size));
    }
    Pending& pending = stores_[{access.immediate, access.operands[0]}];
    const Value stored = lanes(access.operands[1]);
    const Value mask = masks_.unite(pending.mask, mask_);
    pending = {.mask = mask,
               .value = pending.value == none
                            ? stored
                            : masks_.blend(masks_.test_within(mask_, mask), stored, pending.value),
               .start = start};
}

void GroupEmitter::keep_apart(Value store, Value other) {
    const auto length = [&](Value access) {
        return plan_.shape(function_[access].operands[0]) == Shape::uniform ? 1 : ir::lanes;
    };
    const Value index = function_[other].operands[0];
    if (function_[other].opcode == Opcode::load && plan_.shape(index) > Shape::linear) {
        const Value distance =
            builder_.emit(Opcode::subtract, lanes(index), spread(starts_[store]));
        const LaneTest meets = masks_.compare(Condition::below_equal, distance,
                                              spread(function_.integer(length(store) - 1)));
        return masks_.leave_if_any(masks_.narrow(block_masks_[function_[other].block], meets),
                                   abandon_);
    }
    const Value distance = builder_.emit(Opcode::subtract, starts_[other], starts_[store]);
    require(Condition::below_equal, function_.integer(length(store) + length(other) - 1),
            builder_.emit(Opcode::add, distance, function_.integer(length(other) - 1)));
}

void GroupEmitter::commit() {
    for (const auto& [cells, pending] : stores_) {
        const auto [region, index] = cells;
        const Type type = module_.regions[region].type;
        const bool is_one_cell = plan_.shape(index) == Shape::uniform;
        // Lanes past the end of a region lie in the next, which may just have been stored to.
        const auto proof = proven_.find(index);
        const bool is_inside =
            proof != proven_.end() && proof->second <= module_.regions[region].size;
        const Value old = is_inside && loaded_.contains(cells)
                              ? loaded_[cells]
                              : builder_.emit(Opcode::load, is_one_cell ? type : ir::widened(type),
                                              {pending.start}, region);
        const Value value = is_one_cell ? builder_.emit(Opcode::last_active, type,
                                                        {pending.mask, pending.value, old})
                                        : masks_.blend({pending.mask}, pending.value, old);
        builder_.emit(Opcode::store, Type::nothing, {pending.start, value}, region);
    }
    // A group of items never straddles two touched bytes.
    for (const auto& [cells, mask] : touches_) {
        ir::Label untouched;
        if (plan_.shape(cells.second) != Shape::linear || !usual_masks_.contains(mask)) {
            builder_.require_at_run_time(Condition::not_equal, masks_.bits(mask),
                                         function_.integer(0), untouched);
        }
        builder_.emit(Opcode::touch, Type::nothing, {first(cells.second)}, cells.first);
        builder_.place(untouched);
    }
    for (const auto& [mask, amount] : spent_) {
        const Value count = builder_.emit(Opcode::count_bits, Type::integer, {masks_.bits(mask)});
        builder_.emit(
            Opcode::charge, Type::nothing,
            {builder_.emit(Opcode::multiply, count, function_.constant(Type::integer, amount))});
    }
}

} // namespace afterglow::vm::widen
