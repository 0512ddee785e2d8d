#include "widen/memory.hpp"

#include "afterglow/core/state.hpp"

namespace afterglow::vm::widen {

// A row is inside its region if its first cell is, with room for seven more. That also tests lanes
// which are masked off, so it is used only where those are rare.
void Memory::check(Value value) {
    const ir::Instruction instruction = plan_.function[value];
    const Value index = instruction.operands[0];
    const ir::Instruction limit = plan_.function[instruction.operands[1]];
    const Shape shape = plan_.shape(index);
    const bool is_usual = plan_.blocks.at(group_.block).is_usual() &&
                          !plan_.is_in_inner_loop(group_.block) && group_.start.end == none;
    const bool is_certain = group_.mask == masks_.all() ||
                            (shape == Shape::uniform && known_.occupied.contains(group_.mask));
    if ((is_usual || is_certain) && instruction.condition == Condition::below &&
        limit.is_constant() && shape <= Shape::linear) {
        const std::int32_t reach = shape == Shape::linear ? ir::lanes - 1 : 0;
        group_.require(Condition::below, group_.first(index),
                       builder_.integer(std::max(limit.integer() - reach, 0)));
        known_.proven.try_emplace(index, limit.immediate);
    } else {
        group_.bail_out_if_any(masks_.narrow(group_.mask, !group_.test(instruction)));
    }
}

Cells Memory::cells_of(Value access) const {
    return {plan_.function[access].immediate, plan_.index_of(access)};
}

// Each active lane has had its index checked, or needs no check. If the first lane may be masked
// off, its index could be anything, and is clamped to where a row still overlaps the region.
Value Memory::safe_start(Cells cells) {
    const auto [region, index] = cells;
    const Shape shape = plan_.shape(index);
    const std::uint32_t size = plan_.module.regions[region].size;
    const Value start = group_.first(index);
    if (group_.mask == masks_.all() ||
        (shape == Shape::uniform && known_.occupied.contains(group_.mask))) {
        known_.proven.try_emplace(index, size);
        return start;
    }
    const auto proof = known_.proven.find(index);
    if ((proof != known_.proven.end() && proof->second <= size) || group_.mask == group_.running)
        return start;
    const std::uint32_t reach = shape == Shape::linear ? ir::lanes - 1 : 0;
    const Value last = builder_.by_constant(
        Opcode::min_unsigned, builder_.by_constant(Opcode::add, start, reach), size - 1 + reach);
    return builder_.by_constant(Opcode::subtract, last, reach);
}

Value Memory::access_row(Cells cells, Value start, Value stored) {
    const Type type = ir::widened(plan_.module.regions[cells.first].type);
    return builder_.emit(
        {.opcode = stored == none ? Opcode::load : Opcode::store,
         .type = stored == none ? type : Type::nothing,
         .immediate = cells.first,
         .may_start_before_region = start != group_.first(cells.second),
         .operands = stored == none ? std::vector{start} : std::vector{start, stored}});
}

Value Memory::gather(Cells cells, Type type) {
    return builder_.emit(Opcode::gather, type, {group_.lanes(cells.second), group_.mask},
                         cells.first);
}

// The lanes of a near-linear index are nearly always in at most two rows. `x + 1` that wraps at 32
// may be 29, 30, 31, 0, 1, 2, 3, 4: three cells of the row that starts at 29, and five of the one
// that starts at -3. If they are not, or if a row starts outside the region, this gathers instead.
Value Memory::load_two_rows(Cells cells, Type type) {
    const Value starts =
        builder_.emit(Opcode::subtract, group_.lanes(cells.second), group_.lane_numbers);
    const Value first = builder_.emit(Opcode::extract, Type::integer, {starts}, 0);
    const Value second = builder_.emit(Opcode::extract, Type::integer, {starts}, ir::lanes - 1);
    const Value in_first = masks_.compare(Condition::equal, starts, group_.broadcast(first)).mask;
    const Value in_second = masks_.compare(Condition::equal, starts, group_.broadcast(second)).mask;
    const Value in_either = masks_.bits(builder_.emit(Opcode::bit_or, in_first, in_second));
    const Value size =
        group_.function.constant(Type::integer, plan_.module.regions[cells.first].size);
    ir::Label scattered;
    builder_.expect(Condition::equal, in_either, masks_.bits(masks_.all()), scattered);
    builder_.expect(Condition::below, first, size, scattered);
    builder_.expect(Condition::below, second, size, scattered);
    const Value second_row = builder_.emit(Opcode::load, type, {second}, cells.first);
    const Value first_row = builder_.emit(Opcode::load, type, {first}, cells.first);
    return builder_.or_else(masks_.blend({in_first}, first_row, second_row), scattered,
                            [&] { return gather(cells, type); });
}

void Memory::load(Value value) {
    const Cells cells = cells_of(value);
    const Shape shape = plan_.shape(cells.second);
    const Type type = ir::widened(plan_.function[value].type);
    if (shape == Shape::uniform) {
        const Value start = safe_start(cells);
        known_.firsts[value] =
            builder_.emit(Opcode::load, ir::narrowed(type), {start}, cells.first);
        known_.lanes[value] = builder_.emit(Opcode::load_broadcast, type, {start}, cells.first);
        return;
    }
    const std::optional<ir::PoolLoop> pool = plan_.function.blocks[plan_.loop.header].pool;
    Value result = none;
    if (shape == Shape::varying)
        result = gather(cells, type);
    else if (shape == Shape::near_linear)
        result = load_two_rows(cells, type);
    else if (const Value start = safe_start(cells);
             group_.start.all_alive && cells == Cells{pool->statuses, plan_.range.counter})
        result = known_.loaded[cells] = group_.function.constant(type, alive_status);
    else if (known_.loaded.contains(cells) && !plan_.columns.contains(cells.first))
        result = known_.loaded[cells];
    else
        result = known_.loaded[cells] = access_row(cells, start);
    if (const auto held = known_.stores.find(cells); held != known_.stores.end())
        result = masks_.blend({held->second.mask}, held->second.value, result);
    known_.lanes[value] = result;
}

void Memory::store(Value value) {
    if (plan_.is_write_back(value))
        return;
    const Cells cells = cells_of(value);
    const Value start =
        plan_.shape(cells.second) == Shape::linear ? safe_start(cells) : group_.lanes(cells.second);
    Value stored = group_.lanes(plan_.function[value].operands[1]);
    if (plan_.columns.contains(cells.first)) {
        access_row(cells, start, masks_.blend({group_.mask}, stored, access_row(cells, start)));
        return;
    }
    PendingStore& pending = known_.stores[cells];
    if (pending.value != none)
        stored = masks_.blend({group_.mask}, stored, pending.value);
    pending = {masks_.unite(pending.mask, group_.mask), stored, start};
}

// A touch too many does no harm, so it need not wait for the commit. One byte stands for many
// slots, and a group may straddle two bytes unless it is of a loop over that pool.
void Memory::touch(Value value) {
    const auto [region, item] = cells_of(value);
    if (item == plan_.range.counter && plan_.touched_throughout.contains(region))
        return;
    std::vector operands{group_.first(item)};
    if (group_.mask != masks_.all())
        operands.push_back(masks_.bits(group_.mask));
    builder_.emit(Opcode::touch, Type::nothing, operands, region);
    if (item != plan_.range.counter && plan_.shape(item) == Shape::linear) {
        operands[0] = builder_.by_constant(Opcode::add, operands[0], ir::lanes - 1);
        builder_.emit(Opcode::touch, Type::nothing, operands, region);
    }
}

// A row is stored whole, with the old values in the lanes that are masked off. Those may lie past
// the end of the region, in cells that were just stored to, and must then be loaded afresh.
void Memory::commit() {
    for (const auto& [cells, pending] : known_.stores) {
        const auto [number, index] = cells;
        const ir::Region& region = plan_.module.regions[number];
        if (plan_.shape(index) != Shape::linear) {
            builder_.emit(Opcode::scatter, Type::nothing,
                          {pending.start, pending.value, masks_.bits(pending.mask)}, number);
            continue;
        }
        const auto proof = known_.proven.find(index);
        const bool is_inside = proof != known_.proven.end() && proof->second <= region.size;
        const Value start = is_inside ? group_.first(index) : pending.start;
        const Value old = is_inside && known_.loaded.contains(cells) ? known_.loaded[cells]
                                                                     : access_row(cells, start);
        access_row(cells, start, masks_.blend({pending.mask}, pending.value, old));
    }
}

LoopStores::LoopStores(Group& group, const ir::Loop& loop) : group_(group) {
    const Plan& plan = group.plan;
    ir::Function& function = group.function;
    for (const Value value : plan.all(Opcode::store)) {
        const ir::Instruction store = function[value];
        if (!plan.flow.contains(loop, store.block) || plan.columns.contains(store.immediate) ||
            plan.is_write_back(value))
            continue;
        const Cells cells{store.immediate, plan.index_of(value)};
        const Type stored = ir::widened(plan.module.regions[cells.first].type);
        const Type start =
            plan.index_shape(value) == Shape::linear ? Type::integer : Type::wide_integer;
        locals_[cells] = {function.add_local(Type::wide_integer), function.add_local(stored),
                          function.add_local(start)};
        group.known.stores.try_emplace(cells, PendingStore{group.masks.nothing(),
                                                           function.constant(stored, 0),
                                                           function.constant(start, 0)});
    }
    save();
}

void LoopStores::save() {
    for (const auto& [cells, locals] : locals_) {
        const PendingStore& pending = group_.known.stores.at(cells);
        group_.builder.set(locals.mask, pending.mask);
        group_.builder.set(locals.value, pending.value);
        group_.builder.set(locals.start, pending.start);
    }
}

void LoopStores::restore() {
    ir::Builder& builder = group_.builder;
    for (const auto& [cells, locals] : locals_) {
        group_.known.stores[cells] = {builder.get(locals.mask), builder.get(locals.value),
                                      builder.get(locals.start)};
    }
}

} // namespace afterglow::vm::widen
