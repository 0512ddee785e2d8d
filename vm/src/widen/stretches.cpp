// The code that a group jumps over when no lane needs it, and how its results reach what follows.
#include "widen/group.hpp"

#include <utility>

namespace afterglow::vm::widen {

using ir::Condition;

std::size_t GroupEmitter::emit_stretch(std::size_t index, BlockId last) {
    const BlockId entry = plan_.order[index];
    const bool is_loop = plan_.inner_loops.contains(entry);
    const BlockId from = function_.blocks[entry].predecessors[0];
    const bool is_alike = !is_loop && branches_alike(plan_, from);
    const Value mask = is_alike ? known_.masks.at(from) : mask_of(entry);
    emit_touches();
    if (is_loop && known_.occupied.contains(mask))
        return emit_inner_loop(index, mask);

    ir::Label skipped;
    if (is_alike) {
        const ir::Instruction test = function_.terminator(from);
        ir::Label taken;
        const bool holds = function_.blocks[from].successors[0] == entry;
        builder_.branch_at_run_time(test.condition, first(test.operands[0]),
                                    first(test.operands[1]), holds ? taken : skipped,
                                    holds ? skipped : taken);
        builder_.place(taken);
        const std::vector<BlockId>& ways = function_.blocks[from].successors;
        function_.blocks[skipped.back()].rare = function_.blocks[ways[holds ? 1 : 0]].rare;
    } else {
        builder_.require_at_run_time(Condition::not_equal, masks_.bits(mask), integer(0), skipped);
        function_.blocks[skipped.back()].rare = is_loop;
    }

    Stretch stretch{.first_value = static_cast<Value>(function_.values.size())};
    Known before = known_;
    if (!is_alike)
        known_.occupied.insert(mask);
    std::size_t next = index + 1;
    if (is_loop) {
        next = emit_inner_loop(index, mask);
    } else {
        emit_block(entry, mask);
        next = emit_blocks(next, last);
    }
    emit_touches();
    stretch.last = builder_.block();
    builder_.place(skipped);
    stretch.join = builder_.block();
    const Known inside = std::exchange(known_, std::move(before));
    export_blocks(stretch, inside, index, next);
    export_stores(stretch, inside);
    return next;
}

void GroupEmitter::export_blocks(const Stretch& stretch, const Known& inside, std::size_t from,
                                 std::size_t to) {
    std::unordered_map<Value, Value> phis;
    const auto exported = [&](Value inner) {
        Value& phi = phis.try_emplace(inner, none).first->second;
        if (phi == none) {
            phi = join(stretch, inner, none);
            exports_[phi] = {stretch, inner};
        }
        return phi;
    };
    const auto available = [&](Value inner) {
        return stretch.holds(function_, inner) ? exported(inner) : inner;
    };
    const auto export_mask = [&](BlockId block) {
        if (const auto mask = inside.masks.find(block); mask != inside.masks.end()) {
            known_.masks[block] = exported(mask->second);
        }
    };
    for (const BlockId block : std::span(plan_.order).subspan(from, to - from)) {
        export_mask(block);
        if (const std::vector<BlockId> ways = function_.blocks[block].successors;
            ways.size() == 2) {
            export_mask(ways[0]);
            export_mask(ways[1]);
        }
        for (const Value value : std::vector(function_.blocks[block].code)) {
            if (inside.firsts.contains(value))
                known_.firsts[value] = available(inside.firsts.at(value));
            if (inside.lanes.contains(value))
                known_.lanes[value] = available(inside.lanes.at(value));
            if (const auto test = inside.tests.find(value); test != inside.tests.end())
                known_.tests[value] = {available(test->second.mask), test->second.inverted};
        }
    }
}

void GroupEmitter::export_stores(const Stretch& stretch, const Known& inside) {
    for (const auto& [cells, pending] : inside.stores) {
        const Pending earlier = known_.stores[cells];
        if (earlier != pending) {
            known_.stores[cells] = {pending.shape, join(stretch, pending.mask, earlier.mask),
                                    join(stretch, pending.value, earlier.value),
                                    join(stretch, pending.start, earlier.start)};
        }
    }
}

// With `none` for `otherwise`, that is 0.
Value GroupEmitter::join(const Stretch& stretch, Value inner, Value otherwise) {
    const Type type = function_[inner].type;
    otherwise = otherwise == none ? function_.constant(type, 0) : otherwise;
    const Value phi = function_.add({.opcode = Opcode::phi,
                                     .type = type,
                                     .immediate = none,
                                     .block = stretch.join,
                                     .operands = {otherwise, inner}});
    std::vector<Value>& code = function_.blocks[stretch.join].code;
    code.insert(code.begin(), phi);
    return phi;
}

// A group that jumps over the stretch then has nothing to do for it.
Value GroupEmitter::blend_within_stretch(Value mask, Value chosen, Value otherwise) {
    const auto found = exports_.find(mask);
    if (found == exports_.end() || found->second.stretch.holds(function_, otherwise))
        return none;
    const auto [stretch, inner_mask] = found->second;
    if (stretch.holds(function_, chosen)) {
        if (!exports_.contains(chosen) || exports_[chosen].stretch.join != stretch.join)
            return none;
        chosen = exports_[chosen].inner;
    }
    Value inner =
        inner_mask == mask_ ? chosen : blend_within_stretch(inner_mask, chosen, otherwise);
    if (inner == none) {
        inner = function_.insert_last(stretch.last, {.opcode = Opcode::blend,
                                                     .type = function_[chosen].type,
                                                     .operands = {inner_mask, chosen, otherwise}});
    }
    return join(stretch, inner, otherwise);
}

} // namespace afterglow::vm::widen
