// Whether a loop is quicker wide than scalar, and than with a loop inside it wide instead.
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
        return branches_alike(plan, instruction.block) ? 1 : 2;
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

bool is_known_to_be_short(const Plan& plan) {
    const ir::Instruction& first = plan.function[plan.function[plan.counter].operands[0]];
    const ir::Instruction& limit = plan.function[plan.limit];
    if (const auto& pool = plan.function.blocks[plan.loop.header].pool)
        return plan.module.regions[pool->statuses].size <= 4 * inner_turns;
    return first.is_constant() && limit.is_constant() &&
           std::abs(limit.value() - first.value()) < 2 * inner_turns;
}

double estimate_gain(const Plan& plan) {
    constexpr double lanes_busy_in_divergent_loop = 0.6;
    double scalar = 0;
    double wide = 1;
    for (const BlockId block : plan.order) {
        double turns = 1;
        double busy = 1;
        for (const auto& [header, inner] : plan.inner_loops) {
            if (plan.flow.contains(inner.loop, block)) {
                turns *= inner_turns;
                busy *= inner.diverges ? lanes_busy_in_divergent_loop : 1;
            }
        }
        for (const Value value : plan.function.blocks[block].code) {
            scalar += turns * plan.blocks.at(block).likelihood * scalar_cost(plan, value);
            wide += turns * wide_cost(plan, value) / busy;
        }
    }
    for (const Carried& carried : plan.carried) {
        // Each step of a recurrence waits for the last, during which others would have been done.
        constexpr double wait = 3;
        for (const Value step :
             carried.kind == Carried::Kind::recurrence ? carried.chain : std::vector<Value>())
            wide += ir::lanes * (scalar_cost(plan, step) + wait);
    }
    return scalar * ir::lanes / wide;
}

/// Whether a turn of `inner` that is not rare can abandon the group.
bool has_detour(const Plan& plan, const InnerLoop& inner) {
    const auto is_detour = [&](BlockId way) {
        return !plan.is_wide(way) && !plan.function.blocks[way].rare;
    };
    return std::ranges::any_of(ir::blocks_of(plan.function, inner.loop), [&](BlockId block) {
        return plan.is_wide(block) &&
               std::ranges::any_of(plan.function.blocks[block].successors, is_detour);
    });
}

bool is_better_alone(const Plan& outer, const InnerLoop& inner, const Plan& alone) {
    if (alone.obstacle)
        return false;
    const bool hands_on = std::ranges::any_of(alone.carried, [](const Carried& carried) {
        return carried.kind == Carried::Kind::sum || carried.kind == Carried::Kind::steady;
    });
    const double handicap = hands_on || is_known_to_be_short(alone) ? 2.5 : 0.8;
    return has_detour(outer, inner) || alone.gain >= outer.gain * handicap;
}

} // namespace

double wide_cost(const Plan& plan, Value value) {
    const ir::Instruction& instruction = plan.function[value];
    switch (instruction.opcode) {
    case Opcode::load:
    case Opcode::store:
        return plan.index_shape(value) == Shape::varying ? 30
               : instruction.opcode == Opcode::store     ? 2
                                                         : 1;
    case Opcode::random:
        return 45;
    case Opcode::phi:
        return 1;
    default:
        return scalar_cost(plan, value);
    }
}

std::optional<Obstacle> weigh_gain(Plan& plan, std::span<const Plan> plans) {
    constexpr double least_gain = 1.5;
    plan.gain = estimate_gain(plan);
    for (const auto& [header, inner] : plan.inner_loops)
        if (plan.gain < least_gain ||
            is_better_alone(plan, inner, plans[plan.flow.loop_of(header)]))
            return Obstacle{Obstacle::Kind::inner_loop, none, header};
    const auto recurrence =
        std::ranges::find(plan.carried, Carried::Kind::recurrence, &Carried::kind);
    if (plan.gain < least_gain && recurrence != plan.carried.end())
        return Obstacle{Obstacle::Kind::carried, recurrence->phi};
    std::optional<Obstacle> obstacle;
    plan.for_each_value([&](Value value) {
        if (plan.gain < least_gain && plan.function[value].opcode == Opcode::store &&
            plan.index_shape(value) == Shape::varying)
            obstacle = {Obstacle::Kind::scatter, value, plan.function[value].block};
    });
    return obstacle;
}

} // namespace afterglow::vm::widen
