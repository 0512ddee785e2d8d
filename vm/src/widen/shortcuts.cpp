// The parts of a wide loop that are worth jumping over when no lane needs them.
#include "widen/plan.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

/// Whether anything comes of the group in `block`: by the end of it, or by its being abandoned.
bool has_outcome(const Plan& plan, BlockId block, bool counts_abandoning) {
    const auto has_effect = [&](Value value) {
        const Opcode opcode = plan.function[value].opcode;
        return opcode == Opcode::store || opcode == Opcode::touch || opcode == Opcode::random ||
               (opcode == Opcode::spend && block != plan.loop.latch) ||
               (opcode == Opcode::check && counts_abandoning) ||
               (plan.shape(value) == Shape::partial_sum && opcode != Opcode::phi);
    };
    const auto is_scalar = [&](BlockId way) { return counts_abandoning && !plan.is_wide(way); };
    return std::ranges::any_of(plan.function.blocks[block].code, has_effect) ||
           std::ranges::any_of(plan.function.blocks[block].successors, is_scalar);
}

BlockId find_gate(const Plan& plan) {
    constexpr std::size_t least_worth_skipping = 8;
    const ir::Flow& flow = plan.flow;
    const auto must_reach_the_end = [](const Carried& carried) {
        return carried.kind == Carried::Kind::steady || carried.kind == Carried::Kind::recurrence;
    };
    if (std::ranges::any_of(plan.carried, must_reach_the_end))
        return none;
    BlockId gate = none;
    for (const BlockId block : plan.order) {
        if (has_outcome(plan, block, false)) {
            gate = gate == none ? block : gate;
            while (!flow.dominates(gate, block) || plan.is_in_inner_loop(gate))
                gate = flow.dominator(gate);
        }
    }
    for (; gate != none && !plan.blocks.at(gate).is_usual() && !plan.is_in_inner_loop(gate);
         gate = flow.dominator(gate)) {
        std::size_t skipped = 0;
        bool guards_all = true;
        for (const BlockId block : plan.order)
            if (flow.dominates(gate, block))
                skipped += plan.function.blocks[block].code.size();
            else if (flow.position(block) > flow.position(gate))
                guards_all = guards_all && !has_outcome(plan, block, true);
        if (guards_all && skipped >= least_worth_skipping)
            return gate;
    }
    return none;
}

/// What a stretch that begins at `block` must cost to make up for a jump that is hard to predict.
std::optional<double> least_cost_to_skip(const Plan& plan, BlockId block) {
    const std::vector<BlockId>& from = plan.function.blocks[block].predecessors;
    if (from.size() != 1 || plan.function.blocks[from[0]].successors.size() != 2 ||
        plan.blocks.at(block).twin != none || block == plan.gate || plan.flow.is_header(from[0]) ||
        plan.flow.loop_of(from[0]) != plan.flow.loop_of(block))
        return std::nullopt;
    if (branches_alike(plan, from[0]))
        return 2;
    if (plan.blocks.at(block).likelihood == plan.blocks.at(from[0]).likelihood)
        return std::nullopt;
    // Where each of many things is tested against many others, few pairs pass.
    return plan.is_in_inner_loop(block) ? 10 : 45;
}

/// The last block of the stretch that begins at `order[first]`, if that is worth skipping.
BlockId end_of_stretch(const Plan& plan, std::size_t first) {
    const BlockId entry = plan.order[first];
    const std::optional<double> least = least_cost_to_skip(plan, entry);
    const BlockId latch = plan.flow.loops()[plan.flow.loop_of(entry)].latch;
    BlockId last = none;
    double cost = 0;
    for (const BlockId block : std::span(plan.order).subspan(first)) {
        if (!least || block == latch || !plan.flow.dominates(entry, block))
            break;
        const auto is_here = [&](const std::pair<Value, Value>& hazard) {
            return plan.function[hazard.first].block == block ||
                   plan.function[hazard.second].block == block;
        };
        if (std::ranges::any_of(plan.hazards, is_here))
            return none;
        for (const Value value : plan.function.blocks[block].code)
            cost += wide_cost(plan, value);
        last = block;
    }
    return least && cost >= *least ? last : none;
}

} // namespace

void find_shortcuts(Plan& plan) {
    // The values of a stretch pass through each one around it, so that deep ones cost too much.
    constexpr std::size_t max_nesting = 4;
    plan.gate = find_gate(plan);
    plan.for_each_value([&](Value value) {
        const ir::Instruction& touch = plan.function[value];
        if (touch.opcode == Opcode::touch && touch.operands[0] == plan.counter &&
            plan.blocks.at(touch.block).is_usual())
            plan.marked.insert(touch.immediate);
    });
    std::vector<BlockId> open;
    for (std::size_t index = 1; index < plan.order.size(); ++index) {
        const BlockId last = open.size() < max_nesting ? end_of_stretch(plan, index) : none;
        if (last != none)
            open.push_back(plan.blocks[plan.order[index]].skips_to = last);
        std::erase(open, plan.order[index]);
    }
}

} // namespace afterglow::vm::widen
