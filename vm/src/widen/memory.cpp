#include "afterglow/core/state.hpp"
#include "widen/group.hpp"

#include <utility>

namespace afterglow::vm::widen {

using ir::Condition;

void GroupEmitter::check(const ir::Instruction& instruction) {
    const Value a = instruction.operands[0];
    const Value b = instruction.operands[1];
    // Where nearly every turn comes, it costs little to abandon a group for lanes that did not.
    const bool is_usual =
        plan_.blocks.at(block_).is_usual() && !plan_.is_in_inner_loop(block_) && start_.end == none;
    const bool is_certain =
        mask_ == masks_.all() || (shape(a) == Shape::uniform && known_.occupied.contains(mask_));
    if ((is_usual || is_certain) && instruction.condition == Condition::below &&
        function_[b].is_constant() && shape(a) <= Shape::linear) {
        const std::uint32_t size = function_[b].immediate;
        const std::uint32_t reach = shape(a) == Shape::linear ? ir::lanes - 1 : 0;
        require(Condition::below, first(a),
                function_.constant(Type::integer, size - std::min(size, reach)));
        known_.proven.try_emplace(a, size);
        return;
    }
    masks_.leave_if_any(masks_.narrow(mask_, !test(instruction)), abandon_);
}

ir::Instruction GroupEmitter::resolved(Value access) const {
    ir::Instruction copy = function_[access];
    copy.operands[0] = plan_.index_of(access);
    return copy;
}

Value GroupEmitter::start_of(const ir::Instruction& access) {
    const Value index = access.operands[0];
    const Shape own = shape(index);
    const std::uint32_t size = plan_.module.regions[access.immediate].size;
    if (own == Shape::near_linear)
        return rows_of(index).whole;
    // Each lane that runs has had its index checked, or needs no check.
    if (mask_ == masks_.all() || (own == Shape::uniform && known_.occupied.contains(mask_))) {
        known_.proven.try_emplace(index, size);
        return first(index);
    }
    const auto proof = known_.proven.find(index);
    if ((proof != known_.proven.end() && proof->second <= size) ||
        (mask_ == group_mask_ && plan_.step > 0))
        return first(index);
    const Value reach = integer(own == Shape::linear ? ir::lanes - 1 : 0);
    const Value last =
        builder_.emit(Opcode::add, function_.constant(Type::integer, size - 1), reach);
    const Value confined =
        builder_.emit(Opcode::confine, builder_.emit(Opcode::add, first(index), reach), last);
    return builder_.emit(Opcode::subtract, confined, reach);
}

void GroupEmitter::load(Value value) {
    const ir::Instruction access = resolved(value);
    const Cells cells{access.immediate, access.operands[0]};
    const Shape own = shape(cells.second);
    const Type type = ir::widened(access.type);
    const Value start = starts_[value] = own > Shape::linear ? none : start_of(access);
    if (own == Shape::uniform) {
        known_.firsts[value] = builder_.emit(Opcode::load, access.type, {start}, cells.first);
        known_.lanes[value] = builder_.emit(Opcode::load_spread, type, {start}, cells.first);
        return;
    }
    const std::optional<ir::PoolLoop> pool = function_.blocks[plan_.loop.header].pool;
    Value result = none;
    if (own > Shape::linear) {
        std::vector<Value> operands{lanes(cells.second), mask_};
        if (own == Shape::near_linear) {
            const Rows rows = rows_of(cells.second);
            operands.insert(operands.end(), {rows.first, rows.last, rows.following});
        }
        result = builder_.emit(Opcode::gather, type, std::move(operands), cells.first);
    } else if (start_.all_alive && pool && cells == Cells{pool->statuses, plan_.counter}) {
        result = known_.loaded[cells] = function_.constant(type, alive_status);
    } else if (known_.loaded.contains(cells) && !plan_.columns.contains(cells.first)) {
        result = known_.loaded[cells];
    } else {
        result = known_.loaded[cells] = builder_.emit(Opcode::load, type, {start}, cells.first);
    }
    if (const auto stored = known_.stores.find(cells); stored != known_.stores.end()) {
        result = masks_.blend(masks_.test_within(stored->second.mask, mask_), stored->second.value,
                              result);
    }
    known_.lanes[value] = result;
}

void GroupEmitter::store(Value value) {
    const ir::Instruction access = resolved(value);
    if (plan_.columns.contains(access.immediate))
        return store_in_column(access);
    const Shape own = shape(access.operands[0]);
    const Value start = starts_[value] =
        own == Shape::varying ? lanes(access.operands[0]) : start_of(access);
    if (plan_.is_mirror(value))
        return;
    if (own == Shape::near_linear) {
        require(Condition::below, start,
                function_.constant(Type::integer, plan_.module.regions[access.immediate].size));
    }
    Pending& pending = known_.stores[{access.immediate, access.operands[0]}];
    const Value stored = lanes(access.operands[1]);
    const Value mask = masks_.unite(pending.mask, mask_);
    pending = {.shape = own,
               .mask = mask,
               .value = pending.value == none
                            ? stored
                            : masks_.blend(masks_.test_within(mask_, mask), stored, pending.value),
               .start = start};
}

// There may be too many of these to hold back, so they are made at once and undone if need be.
void GroupEmitter::store_in_column(const ir::Instruction& access) {
    const Value start = start_of(access);
    const Value stored = lanes(access.operands[1]);
    const Value count = builder_.get(remembered_);
    require(Condition::less, count, integer(ir::max_remembered_rows));
    const Value old =
        builder_.emit(Opcode::load, function_[stored].type, {start}, access.immediate);
    builder_.emit(Opcode::remember, Type::nothing, {start, old, count}, access.immediate);
    builder_.set(remembered_, builder_.emit(Opcode::add, count, integer(1)));
    builder_.emit(Opcode::store, Type::nothing, {start, masks_.blend({mask_}, stored, old)},
                  access.immediate);
}

void GroupEmitter::keep_apart(Value store, Value other) {
    const auto length = [&](Value access) {
        return plan_.index_shape(access) == Shape::uniform ? 1 : ir::lanes;
    };
    if (function_[other].opcode == Opcode::load && plan_.index_shape(other) > Shape::linear) {
        const Value cells = lanes(plan_.index_of(other));
        const Value distance = builder_.emit(Opcode::subtract, cells, spread(starts_[store]));
        const LaneTest meets =
            masks_.compare(Condition::below_equal, distance, spread(integer(length(store) - 1)));
        return masks_.leave_if_any(masks_.narrow(known_.masks.at(function_[other].block), meets),
                                   abandon_);
    }
    const Value distance = builder_.emit(Opcode::subtract, starts_[other], starts_[store]);
    require(Condition::below_equal, integer(length(store) + length(other) - 1),
            builder_.emit(Opcode::add, distance, integer(length(other) - 1)));
}

// Only a loop over a pool has groups that never straddle two touched bytes.
void GroupEmitter::touch(const ir::Instruction& instruction) {
    const Value item = instruction.operands[0];
    if (item == plan_.counter && plan_.marked.contains(instruction.immediate))
        return;
    const bool may_straddle = item != plan_.counter && shape(item) == Shape::linear;
    for (const std::int32_t lane : {0, may_straddle ? ir::lanes - 1 : 0}) {
        const Value slot = builder_.emit(Opcode::add, first(item), integer(lane));
        Value& mask = touches_.try_emplace({instruction.immediate, slot}, none).first->second;
        mask = masks_.unite(mask, mask_);
    }
}

// A mark too many does no harm, so these need not wait.
void GroupEmitter::emit_touches() {
    for (const auto& [cells, mask] : std::exchange(touches_, {})) {
        builder_.emit(Opcode::touch, Type::nothing,
                      mask == masks_.all() ? std::vector{cells.second}
                                           : std::vector{cells.second, masks_.bits(mask)},
                      cells.first);
    }
}

void GroupEmitter::commit() {
    for (const auto& [cells, pending] : known_.stores) {
        const auto [region, index] = cells;
        const Type type = plan_.module.regions[region].type;
        if (pending.shape == Shape::varying) {
            builder_.emit(Opcode::scatter, Type::nothing,
                          {pending.start, pending.value, masks_.bits(pending.mask)}, region);
            continue;
        }
        const bool is_one_cell = pending.shape == Shape::uniform;
        // Lanes past the end of a region lie in the next, which may just have been stored to.
        const auto proof = known_.proven.find(index);
        const bool is_inside =
            proof != known_.proven.end() && proof->second <= plan_.module.regions[region].size;
        const bool is_loaded = is_inside && known_.loaded.contains(cells);
        const Value start =
            is_inside && pending.shape != Shape::near_linear ? first(index) : pending.start;
        const Value old = is_loaded
                              ? known_.loaded[cells]
                              : builder_.emit(Opcode::load, is_one_cell ? type : ir::widened(type),
                                              {start}, region);
        const Value value = is_one_cell ? builder_.emit(Opcode::last_active, type,
                                                        {pending.mask, pending.value, old})
                                        : masks_.blend({pending.mask}, pending.value, old);
        builder_.emit(Opcode::store, Type::nothing, {start, value}, region);
    }
    emit_touches();
    if (drawn_ != none)
        builder_.emit(Opcode::skip_draws, Type::nothing, {builder_.get(drawn_)});
    if (owes_)
        builder_.emit(Opcode::charge, Type::nothing, {builder_.get(owed_)});
}

} // namespace afterglow::vm::widen
