#include "widen/bypass.hpp"

#include <utility>

namespace afterglow::vm::widen {

void Bypasses::emit(BlockId entry, Value mask,
                    const std::function<std::span<const BlockId>(Value mask)>& emit_inside) {
    const BlockId from = group_.function.blocks[entry].predecessors[0];
    const bool is_loop = group_.plan.inner_loops.contains(entry);
    Known before = group_.known;
    ir::Label skipped;
    if (!is_loop && group_.plan.branches_uniformly(from)) {
        group_.follow_branch(from, entry, skipped);
        mask = group_.known.masks.at(from);
    } else {
        group_.builder.require_at_run_time(Condition::not_equal, group_.masks.bits(mask),
                                           group_.builder.integer(0), skipped);
        group_.function.blocks[skipped.back()].rare = is_loop;
        group_.known.occupied.insert(mask);
    }
    const auto first_value = static_cast<Value>(group_.function.values.size());
    const std::span<const BlockId> blocks = emit_inside(mask);
    const BlockId last = group_.builder.block();
    group_.builder.place(skipped);

    const BlockId after = group_.builder.block();
    const Known inside = std::exchange(group_.known, std::move(before));
    export_blocks(first_value, last, inside, blocks);
    for (const auto& [cells, pending] : inside.stores) {
        PendingStore& earlier = group_.known.stores[cells];
        if (earlier != pending) {
            earlier = {join(after, pending.mask, earlier.mask),
                       join(after, pending.value, earlier.value),
                       join(after, pending.start, earlier.start)};
        }
    }
}

void Bypasses::export_blocks(Value first_value, BlockId last, const Known& inside,
                             std::span<const BlockId> blocks) {
    Known& known = group_.known;
    std::unordered_map<Value, Value> phis;
    const auto exported = [&](Value inner) {
        Value& phi = phis.try_emplace(inner, none).first->second;
        if (phi == none) {
            phi = join(group_.builder.block(), inner, none);
            exports_[phi] = {inner, first_value, last};
        }
        return phi;
    };
    const auto available = [&](Value inner) {
        return is_since(first_value, inner) ? exported(inner) : inner;
    };
    const auto export_mask = [&](BlockId block) {
        if (const auto mask = inside.masks.find(block); mask != inside.masks.end())
            known.masks[block] = exported(mask->second);
    };
    for (const BlockId block : blocks) {
        const ir::Block& scalar = group_.function.blocks[block];
        export_mask(block);
        if (scalar.successors.size() == 2) {
            export_mask(scalar.successors[0]);
            export_mask(scalar.successors[1]);
        }
        for (const Value value : scalar.code) {
            if (inside.firsts.contains(value))
                known.firsts[value] = available(inside.firsts.at(value));
            if (inside.lanes.contains(value))
                known.lanes[value] = available(inside.lanes.at(value));
            if (const auto test = inside.tests.find(value); test != inside.tests.end())
                known.tests[value] = {available(test->second.mask), test->second.inverted};
        }
    }
}

bool Bypasses::is_since(Value first_value, Value value) const {
    return value >= first_value && group_.function[value].block != none;
}

Value Bypasses::join(BlockId block, Value inner, Value otherwise) {
    const Value zero = group_.function.constant(group_.function[inner].type, 0);
    return group_.builder.phi(block, {otherwise == none ? zero : otherwise, inner});
}

Value Bypasses::blend_inside(Value mask, Value chosen, Value otherwise) {
    const auto found = exports_.find(mask);
    if (found == exports_.end() || is_since(found->second.first_value, otherwise))
        return none;
    const Export source = found->second;
    if (is_since(source.first_value, chosen)) {
        if (!exports_.contains(chosen) || exports_[chosen].last != source.last)
            return none;
        chosen = exports_[chosen].inner;
    }
    Value inner =
        source.inner == group_.mask ? chosen : blend_inside(source.inner, chosen, otherwise);
    if (inner == none) {
        inner = group_.function.insert_last(source.last,
                                            {.opcode = Opcode::blend,
                                             .type = group_.function[chosen].type,
                                             .operands = {source.inner, chosen, otherwise}});
    }
    return join(group_.function[mask].block, inner, otherwise);
}

} // namespace afterglow::vm::widen
