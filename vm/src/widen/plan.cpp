#include "widen/plan.hpp"

#include "afterglow/core/state.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

constexpr std::size_t max_loop_blocks = 600;
constexpr std::uint32_t max_inner_depth = 3;
constexpr int max_attempts = 24;

bool is_spawn(const ir::Function& function, const ir::Instruction& instruction) {
    if (instruction.opcode != Opcode::store)
        return false;
    const ir::Instruction& stored = function[instruction.operands[1]];
    return stored.is_constant() && stored.type == Type::integer && stored.immediate == alive_status;
}

std::optional<Obstacle> own_obstacle(const Plan& plan, BlockId block) {
    if (plan.flow.loops()[plan.flow.loop_of(block)].depth > plan.loop.depth + max_inner_depth)
        return Obstacle{Obstacle::Kind::inner_loop};
    for (const Value value : plan.function.blocks[block].code) {
        const Opcode opcode = plan.function[value].opcode;
        if (opcode == Opcode::call || opcode == Opcode::serve || opcode == Opcode::ask ||
            opcode == Opcode::load_row)
            return Obstacle{Obstacle::Kind::effect, value};
    }
    return std::nullopt;
}

// A lane's place in the sequence of random numbers must be known by its first draw.
std::optional<Obstacle> find_draws(Plan& plan) {
    const auto earliest_twin = [&](BlockId block) {
        while (plan.blocks.at(block).twin != none)
            block = plan.blocks.at(block).twin;
        return block;
    };
    plan.draws.clear();
    plan.for_each_value([&](Value value) {
        if (plan.function[value].opcode == Opcode::random)
            plan.draws.push_back(value);
    });
    const auto likeliest = std::ranges::max_element(plan.draws, {}, [&](Value draw) {
        return plan.blocks.at(plan.function[draw].block).likelihood;
    });
    for (const Value draw : plan.draws) {
        const BlockId block = plan.function[draw].block;
        if (plan.step < 0 || plan.is_in_inner_loop(block) ||
            earliest_twin(block) != earliest_twin(plan.function[*likeliest].block))
            return Obstacle{Obstacle::Kind::effect, draw, block};
    }
    return std::nullopt;
}

/// Only if every turn spawns are the new items' slots in a row.
std::optional<Obstacle> find_uneven_spawn(const Plan& plan) {
    std::optional<Obstacle> obstacle;
    plan.for_each_value([&](Value value) {
        const ir::Instruction& instruction = plan.function[value];
        if (is_spawn(plan.function, instruction) &&
            (plan.step < 0 || !plan.is_in_every_turn(instruction.block)))
            obstacle = {Obstacle::Kind::effect, value, instruction.block};
    });
    return obstacle;
}

std::optional<Obstacle> attempt_plan(Plan& plan, Obstacles& obstacles,
                                     std::span<const Plan> plans) {
    std::optional<Obstacle> obstacle = find_paths(plan, obstacles);
    obstacle = obstacle ? obstacle : find_uneven_spawn(plan);
    obstacle = obstacle ? obstacle : find_draws(plan);
    obstacle = obstacle ? obstacle : classify_carried(plan);
    if (obstacle)
        return obstacle;
    find_shapes(plan);
    obstacle = find_hazards(plan);
    return obstacle ? obstacle : weigh_gain(plan, plans);
}

std::optional<Obstacle> make_plan(Plan& plan, std::span<const Plan> plans) {
    if (plan.loop.last - plan.loop.first > max_loop_blocks)
        return Obstacle{Obstacle::Kind::too_large};
    if (const auto obstacle = find_range(plan))
        return obstacle;
    Obstacles obstacles;
    for (const BlockId block : ir::blocks_of(plan.function, plan.loop))
        if (const auto obstacle = own_obstacle(plan, block))
            obstacles[block] = *obstacle;

    // A block that turns out to be scalar may change all the rest.
    for (int attempt = 1;; ++attempt) {
        const std::optional<Obstacle> obstacle = attempt_plan(plan, obstacles, plans);
        if (!obstacle) {
            find_shortcuts(plan);
            return std::nullopt;
        }
        if (obstacle->block == none || attempt == max_attempts)
            return obstacle;
        obstacles[obstacle->block] = {obstacle->kind, obstacle->culprit};
    }
}

} // namespace

Shape Plan::shape(Value value) const {
    const auto found = shapes.find(value);
    return found == shapes.end() ? Shape::uniform : found->second;
}

Shape Plan::shape(Value value, BlockId block) const {
    return escapes(value, block) ? Shape::varying : shape(value);
}

Shape Plan::index_shape(Value access) const {
    return shape(index_of(access), function[access].block);
}

bool Plan::escapes(Value value, BlockId block) const {
    return std::ranges::any_of(
        inner_loops,
        [&](const auto& entry) {
            const InnerLoop& inner = entry.second;
            return inner.diverges && flow.contains(inner.loop, function[value].block) &&
                   !flow.contains(inner.loop, block);
        });
}

bool Plan::is_in_inner_loop(BlockId block) const {
    return flow.contains(loop, block) && flow.loop_of(block) != flow.loop_of(loop.header);
}

bool Plan::is_in_every_turn(BlockId block) const {
    return blocks.at(block).share == 1 && !is_in_inner_loop(block);
}

Value Plan::past_phis(Value value) const {
    while (function[value].opcode == Opcode::phi && is_wide(function[value].block) &&
           !flow.is_header(function[value].block)) {
        std::set<Value> inputs;
        for_each_input(value, [&](Value input, BlockId) { inputs.insert(input); });
        if (inputs.size() > 1)
            break;
        value = *inputs.begin();
    }
    return value;
}

bool Plan::is_mirror(Value store) const {
    return function[store].site != none &&
           std::ranges::any_of(
               carried,
               [&](const Carried& value) {
                   return function[value.phi].immediate == function[store].site;
               });
}

std::vector<Plan> plan_loops(const ir::Module& module, const ir::Function& function,
                             const ir::Flow& flow) {
    std::vector<Plan> plans;
    plans.reserve(flow.loops().size());
    for (const ir::Loop& loop : flow.loops())
        plans.push_back({.module = module, .function = function, .flow = flow, .loop = loop});
    for (std::size_t index = plans.size(); index-- > 0;)
        plans[index].obstacle = make_plan(plans[index], plans);
    return plans;
}

} // namespace afterglow::vm::widen
