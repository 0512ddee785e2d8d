// The cost model, in rough counts of machine instructions. It decides whether a loop is quicker
// wide than scalar, which of two nested loops to widen, and what is worth jumping over.
#include "widen/plan.hpp"

#include <algorithm>
#include <cmath>

namespace afterglow::vm::widen {
namespace {

/// The turns that an inner loop is taken to have.
constexpr double inner_turns = 16;

double scalar_cost(const Plan& plan, Value value) {
    const ir::Instruction& instruction = plan.function[value];
    switch (instruction.opcode) {
    case Opcode::phi:
    case Opcode::jump:
        return 0;
    case Opcode::branch:
        return plan.branches_uniformly(instruction.block) ? 1 : 2;
    case Opcode::to_index:
    case Opcode::select:
        return 2;
    case Opcode::divide:
    case Opcode::sqrt:
    case Opcode::modulo:
    case Opcode::random:
        return 10;
    case Opcode::maths:
        return 60;
    default:
        return 1;
    }
}

/// What `value` costs for a whole group.
double wide_cost(const Plan& plan, Value value) {
    switch (plan.function[value].opcode) {
    case Opcode::load:
        return plan.index_shape(value) == Shape::varying ? 30 : 1;
    case Opcode::store:
        return plan.index_shape(value) > Shape::linear ? 30 : 2;
    case Opcode::random:
        return 45;
    case Opcode::phi:
        return 1;
    default:
        return scalar_cost(plan, value);
    }
}

bool is_known_to_be_short(const Plan& plan) {
    if (const auto& pool = plan.function.blocks[plan.loop.header].pool)
        return plan.module.regions[pool->statuses].size <= 4 * inner_turns;
    return plan.range.turns && *plan.range.turns < 2 * inner_turns;
}

double estimate_gain(const Plan& plan) {
    double scalar = 0;
    double wide = 1;
    for (const Value value : plan.values) {
        const BlockId block = plan.function[value].block;
        const double turns = plan.is_in_inner_loop(block) ? inner_turns : 1;
        scalar += turns * plan.blocks.at(block).likelihood * scalar_cost(plan, value);
        wide += turns * wide_cost(plan, value);
    }
    for (const Carried& carried : plan.carried) {
        // Each step of a recurrence waits for the one before. Scalar code hides that wait.
        constexpr double wait = 3;
        if (carried.kind == Carried::Kind::recurrence)
            for (const Value step : carried.chain)
                wide += ir::lanes * (scalar_cost(plan, step) + wait);
    }
    return scalar * ir::lanes / wide;
}

/// An inner loop that is short, or that may bail out, gains less than its own estimate.
bool is_better_alone(const Plan& outer, const Plan& inner) {
    const bool is_hampered = inner.carries(Carried::Kind::guarded) || is_known_to_be_short(inner);
    return !inner.obstacle && inner.gain >= outer.gain * (is_hampered ? 2.5 : 0.8);
}

/// What the code from `block` on must cost, to make up for a jump that may be hard to predict.
std::optional<double> least_cost_to_bypass(const Plan& plan, BlockId block) {
    const std::vector<BlockId>& from = plan.function.blocks[block].predecessors;
    if (from.size() != 1 || plan.function.blocks[from[0]].successors.size() != 2 ||
        plan.blocks.at(block).equivalent != none || plan.flow.is_header(from[0]))
        return std::nullopt;
    if (plan.branches_uniformly(from[0]))
        return 2;
    if (plan.blocks.at(block).likelihood == plan.blocks.at(from[0]).likelihood)
        return std::nullopt;
    // Where each of many things is tested against many others, few pairs pass.
    return plan.is_in_inner_loop(block) ? 10 : 45;
}

/// The last block that `order[first]` dominates, if those blocks are worth jumping over.
BlockId end_of_bypass(const Plan& plan, std::size_t first) {
    const BlockId entry = plan.order[first];
    const std::optional<double> least = least_cost_to_bypass(plan, entry);
    const BlockId latch = plan.flow.loops()[plan.flow.loop_of(entry)].latch;
    BlockId last = none;
    double cost = 0;
    for (const BlockId block : std::span(plan.order).subspan(first)) {
        if (!least || block == latch || !plan.flow.dominates(entry, block))
            break;
        for (const Value value : plan.function.blocks[block].code)
            cost += wide_cost(plan, value);
        last = block;
    }
    return least && cost >= *least ? last : none;
}

} // namespace

std::optional<Obstacle> weigh_gain(Plan& plan, std::span<const Plan> plans) {
    constexpr double least_gain = 1.5;
    plan.gain = estimate_gain(plan);
    for (const auto& [header, inner] : plan.inner_loops)
        if (plan.gain < least_gain || is_better_alone(plan, plans[plan.flow.loop_of(header)]))
            return Obstacle{Obstacle::Kind::inner_loop, none, header};
    if (plan.gain >= least_gain)
        return std::nullopt;
    for (const Carried& carried : plan.carried)
        if (carried.kind == Carried::Kind::recurrence)
            return Obstacle{Obstacle::Kind::carried, carried.phi};
    for (const Value store : plan.all(Opcode::store))
        if (plan.index_shape(store) > Shape::linear)
            return Obstacle{Obstacle::Kind::scatter, store, plan.function[store].block};
    return std::nullopt;
}

void choose_bypasses(Plan& plan) {
    // A value needs a phi for each bypass around it, so that deep ones cost too much.
    constexpr std::size_t max_nesting = 4;
    std::vector<BlockId> open;
    for (std::size_t index = 1; index < plan.order.size(); ++index) {
        const BlockId last = open.size() < max_nesting ? end_of_bypass(plan, index) : none;
        plan.blocks[plan.order[index]].bypassed_to = last;
        if (last != none)
            open.push_back(last);
        std::erase(open, plan.order[index]);
    }
}

} // namespace afterglow::vm::widen
