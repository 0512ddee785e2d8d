// The loops within a group, which it goes round until the last of its lanes has left.
#include "widen/group.hpp"

#include <algorithm>

namespace afterglow::vm::widen {

using ir::Condition;

// A lane may run an inner loop with values that its turn will never have, and so for far longer.
// That is charged to no budget, so the tick's patience limits it.
void GroupEmitter::prepare_inner_loops() {
    if (!plan_.columns.empty())
        builder_.set(remembered_ = function_.add_local(Type::integer), integer(0));
    const Value spare = builder_.emit(
        Opcode::subtract, builder_.emit(Opcode::budget, Type::integer, {}), start_.reserved);
    allowance_ =
        builder_.emit(Opcode::min, spare, builder_.emit(Opcode::patience, Type::integer, {}));
    require(Condition::less, integer(0), allowance_);

    std::set<Value> escaping;
    plan_.for_each_value([&](Value user) {
        for (const Value input : function_[user].inputs())
            if (plan_.is_wide(function_[input].block) &&
                plan_.escapes(input, function_[user].block))
                escaping.insert(input);
    });
    for (const Value value : escaping) {
        const Type type = ir::widened(function_[value].type);
        builder_.set(results_[value] = function_.add_local(type), function_.constant(type, 0));
    }
}

std::size_t GroupEmitter::emit_inner_loop(std::size_t index, Value mask) {
    const BlockId header = plan_.order[index];
    const InnerLoop& inner = plan_.inner_loops.at(header);
    const std::span<const Value> own_phis = function_.phis(header);
    const std::vector<Value> phis(own_phis.begin(), own_phis.end());
    const auto input = [&](Value phi, std::size_t edge) {
        const Value value = function_[phi].operands[edge];
        return plan_.shape(phi) <= Shape::linear ? first(value) : lanes(value);
    };
    const auto new_local = [&](Value value) {
        const std::uint32_t local = function_.add_local(function_[value].type);
        builder_.set(local, value);
        return local;
    };
    std::vector<std::uint32_t> locals(phis.size());
    std::ranges::transform(phis, locals.begin(),
                           [&](Value phi) { return new_local(input(phi, 0)); });
    std::vector<std::uint32_t> exits(inner.exits.size());
    std::ranges::generate(exits, [&] { return new_local(masks_.nothing()); });
    const std::uint32_t running = new_local(mask);
    const auto note_exit = [&](std::size_t exit) {
        const Value leaving = known_.masks.at(inner.exits[exit]);
        builder_.set(exits[exit],
                     builder_.emit(Opcode::bit_or, builder_.get(exits[exit]), leaving));
    };
    hold_stores(inner);
    Known after = known_;

    const BlockId top = builder_.begin_loop();
    restore_stores(inner);
    for (std::size_t at = 0; at < phis.size(); ++at) {
        (plan_.shape(phis[at]) <= Shape::linear ? known_.firsts : known_.lanes)[phis[at]] =
            builder_.get(locals[at]);
    }
    mask = inner.diverges ? builder_.get(running) : mask;
    known_.occupied.insert(mask);
    emit_block(header, mask);

    ir::Label done;
    const std::vector<BlockId> ways = function_.blocks[header].successors;
    const bool header_leads_out = ways.size() == 2 &&
                                  std::ranges::count(ways, inner.exits[0]) > 0 &&
                                  !plan_.flow.contains(inner.loop, inner.exits[0]);
    const auto leave_unless_any = [&](Value staying) {
        if (known_.occupied.insert(staying).second) {
            builder_.require_at_run_time(Condition::not_equal, masks_.bits(staying), integer(0),
                                         done);
            function_.blocks[done.back()].rare = false;
        }
    };
    emit_touches();
    save_stores(inner);
    if (!inner.diverges) {
        const ir::Instruction test = function_.terminator(header);
        const bool holds = ways[1] == inner.exits[0];
        ir::Label onward;
        builder_.branch_at_run_time(test.condition, first(test.operands[0]),
                                    first(test.operands[1]), holds ? onward : done,
                                    holds ? done : onward);
        builder_.place(onward);
        after = known_;
    } else if (header_leads_out) {
        note_exit(0);
        leave_unless_any(known_.masks.at(ways[ways[0] == inner.exits[0] ? 1 : 0]));
    }

    index = emit_blocks(index + 1, inner.loop.latch);
    emit_touches();
    save_stores(inner);
    for (std::size_t at = 0; at < phis.size(); ++at)
        builder_.set(locals[at], input(phis[at], 1));
    if (inner.diverges) {
        for (std::size_t exit = header_leads_out ? 1 : 0; exit < exits.size(); ++exit)
            note_exit(exit);
        builder_.set(running, known_.masks.at(inner.loop.latch));
        leave_unless_any(known_.masks.at(inner.loop.latch));
    }
    builder_.repeat(top);
    builder_.place(done);

    known_ = std::move(after);
    restore_stores(inner);
    if (inner.diverges)
        gather_results(inner, exits);
    return index;
}

void GroupEmitter::gather_results(const InnerLoop& inner, const std::vector<std::uint32_t>& exits) {
    for (std::size_t exit = 0; exit < exits.size(); ++exit)
        known_.masks[inner.exits[exit]] = builder_.get(exits[exit]);
    for (const auto& [value, local] : results_)
        if (plan_.flow.contains(inner.loop, function_[value].block))
            known_.lanes[value] = builder_.get(local);
}

void GroupEmitter::hold_stores(const InnerLoop& inner) {
    auto& held = held_[inner.loop.header];
    plan_.for_each_value([&](Value value) {
        const ir::Instruction& store = function_[value];
        if (store.opcode != Opcode::store || !plan_.flow.contains(inner.loop, store.block) ||
            plan_.columns.contains(store.immediate) || plan_.is_mirror(value))
            return;
        const Cells cells{store.immediate, plan_.index_of(value)};
        const Shape shape = plan_.index_shape(value);
        if (!held.try_emplace(cells, shape, function_.locals.size()).second)
            return;
        const auto zero_of = [&](Type type) {
            function_.add_local(type);
            return function_.constant(type, 0);
        };
        const Pending nothing{
            shape, zero_of(Type::wide_integer),
            zero_of(ir::widened(plan_.module.regions[cells.first].type)),
            zero_of(shape == Shape::varying ? Type::wide_integer : Type::integer)};
        known_.stores.try_emplace(cells, nothing);
    });
    save_stores(inner);
}

// A row may start just before its region, which native code can tell only by a negative offset.
Value GroupEmitter::shifted(Value start, std::int32_t cells) {
    return ir::is_wide(function_[start].type) ? start
                                              : builder_.emit(Opcode::add, start, integer(cells));
}

void GroupEmitter::save_stores(const InnerLoop& inner) {
    for (const auto& [cells, held] : held_[inner.loop.header]) {
        const Pending& pending = known_.stores.at(cells);
        builder_.set(held.second, pending.mask);
        builder_.set(held.second + 1, pending.value);
        builder_.set(held.second + 2, shifted(pending.start, ir::lanes));
    }
}

void GroupEmitter::restore_stores(const InnerLoop& inner) {
    for (const auto& [cells, held] : held_[inner.loop.header]) {
        known_.stores[cells] = {held.first, builder_.get(held.second),
                                builder_.get(held.second + 1),
                                shifted(builder_.get(held.second + 2), -ir::lanes)};
    }
}

} // namespace afterglow::vm::widen
