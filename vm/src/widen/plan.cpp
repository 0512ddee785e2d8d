#include "widen/plan.hpp"

#include "afterglow/core/state.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

using Obstacles = std::unordered_map<BlockId, Obstacle>;

constexpr std::size_t max_loop_blocks = 600;
constexpr std::size_t max_wide_instructions = 2000;
constexpr int max_attempts = 16;

bool is_spawn(const ir::Function& function, const ir::Instruction& instruction) {
    if (instruction.opcode != Opcode::store) {
        return false;
    }
    const ir::Instruction& stored = function[instruction.operands[1]];
    return stored.is_constant() && stored.type == Type::integer && stored.immediate == alive_status;
}

std::optional<Obstacle> own_obstacle(const ir::Function& function, const ir::Flow& flow,
                                     const ir::Loop& loop, BlockId block) {
    if (block != loop.header && flow.is_header(block)) {
        return Obstacle{Obstacle::Kind::inner_loop};
    }
    for (const Value value : function.blocks[block].code) {
        const Opcode opcode = function[value].opcode;
        if (is_spawn(function, function[value]) || opcode == Opcode::call ||
            opcode == Opcode::serve || opcode == Opcode::ask || opcode == Opcode::random ||
            opcode == Opcode::load_row) {
            return Obstacle{Obstacle::Kind::effect, value};
        }
    }
    return std::nullopt;
}

/// A block is scalar too if every likely way on from it is.
void spread_obstacles(const ir::Function& function, const ir::Flow& flow, const ir::Loop& loop,
                      Obstacles& obstacles) {
    const std::span<const BlockId> blocks = ir::blocks_of(function, loop);
    for (std::size_t index = blocks.size() - 1; index-- > 0;) {
        const std::vector<BlockId>& ways = function.blocks[blocks[index]].successors;
        const bool all_rare =
            std::ranges::all_of(ways, [&](BlockId way) { return function.blocks[way].rare; });
        std::optional<Obstacle> ahead = Obstacle{Obstacle::Kind::leaves};
        for (const BlockId way : ways) {
            if (!ahead || !flow.contains(loop, way) || (function.blocks[way].rare && !all_rare)) {
                continue;
            }
            if (!obstacles.contains(way)) {
                ahead.reset();
            } else if (ahead->kind == Obstacle::Kind::leaves) {
                ahead = obstacles[way];
            }
        }
        if (ahead) {
            obstacles.try_emplace(blocks[index], *ahead);
        }
    }
}

void find_wide_blocks(const ir::Function& function, const ir::Flow& flow,
                      const Obstacles& obstacles, Plan& plan) {
    plan.order.clear();
    plan.detour.reset();
    plan.blocks = {{plan.loop.header, {.share = 1}}};
    std::unordered_map<BlockId, double> likelihoods{{plan.loop.header, 1}};
    for (const BlockId block : ir::blocks_of(function, plan.loop)) {
        if (!plan.is_wide(block)) {
            continue;
        }
        plan.order.push_back(block);
        plan.blocks[block].usual = likelihoods[block] == 1;
        std::vector<BlockId> ways;
        for (const BlockId way : function.blocks[block].successors) {
            const auto obstacle = obstacles.find(way);
            if (flow.contains(plan.loop, way) && obstacle == obstacles.end()) {
                ways.push_back(way);
            } else if (!plan.detour && block != plan.loop.header) {
                plan.detour = obstacle == obstacles.end() ? Obstacle{Obstacle::Kind::leaves}
                                                          : obstacle->second;
            }
        }
        const auto likely =
            std::ranges::count(ways, false, [&](BlockId way) { return function.blocks[way].rare; });
        for (const BlockId way : block == plan.loop.latch ? std::vector<BlockId>() : ways) {
            const double share = plan.blocks[block].share / static_cast<double>(ways.size());
            plan.blocks[way].share += share;
            likelihoods[way] +=
                function.blocks[way].rare ? 0 : likelihoods[block] / static_cast<double>(likely);
        }
    }
}

/// Whether anything comes of the group in `block`: by the end of it, or by its being abandoned.
bool has_outcome(const ir::Function& function, const Plan& plan, BlockId block,
                 bool counts_abandoning) {
    const auto has_effect = [&](Value value) {
        const Opcode opcode = function[value].opcode;
        return opcode == Opcode::store || opcode == Opcode::touch ||
               (opcode == Opcode::spend && block != plan.loop.latch) ||
               (opcode == Opcode::check && counts_abandoning) ||
               (plan.shape(value) == Shape::partial_sum && opcode != Opcode::phi);
    };
    const auto is_scalar = [&](BlockId way) { return counts_abandoning && !plan.is_wide(way); };
    return std::ranges::any_of(function.blocks[block].code, has_effect) ||
           std::ranges::any_of(function.blocks[block].successors, is_scalar);
}

BlockId find_gate(const ir::Function& function, const ir::Flow& flow, const Plan& plan) {
    constexpr std::size_t least_worth_skipping = 8;
    if (std::ranges::count(plan.carried, Carried::Kind::steady, &Carried::kind) > 0) {
        return none;
    }
    BlockId gate = none;
    for (const BlockId block : plan.order) {
        if (has_outcome(function, plan, block, false)) {
            for (gate = gate == none ? block : gate; !flow.dominates(gate, block);) {
                gate = flow.dominator(gate);
            }
        }
    }
    for (; gate != none && !plan.blocks.at(gate).usual; gate = flow.dominator(gate)) {
        std::size_t skipped = 0;
        bool guards_all = true;
        for (const BlockId block : plan.order) {
            if (flow.dominates(gate, block)) {
                skipped += function.blocks[block].code.size();
            } else if (flow.position(block) > flow.position(gate)) {
                guards_all = guards_all && !has_outcome(function, plan, block, true);
            }
        }
        if (guards_all && skipped >= least_worth_skipping) {
            return gate;
        }
    }
    return none;
}

std::optional<Obstacle> make_plan(const ir::Function& function, const ir::Flow& flow, Plan& plan) {
    const ir::Loop& loop = plan.loop;
    if (loop.last - loop.first > max_loop_blocks) {
        return Obstacle{Obstacle::Kind::too_large};
    }
    if (const auto obstacle = find_range(function, flow, plan)) {
        return obstacle;
    }
    Obstacles obstacles;
    for (const BlockId block : ir::blocks_of(function, loop)) {
        if (const auto obstacle = own_obstacle(function, flow, loop, block)) {
            obstacles[block] = *obstacle;
        }
    }

    // A store that cannot be made wide makes its block scalar, which may change all the rest.
    std::optional<Obstacle> obstacle;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        spread_obstacles(function, flow, loop, obstacles);
        if (obstacles.contains(loop.header)) {
            return obstacles[loop.header];
        }
        find_wide_blocks(function, flow, obstacles, plan);
        std::size_t size = 0;
        for (const BlockId block : plan.order) {
            size += function.blocks[block].code.size();
            // Shares must add up exactly.
            size += plan.blocks[block].share < 0x1p-48 ? max_wide_instructions : 0;
        }
        if (size > max_wide_instructions) {
            return Obstacle{Obstacle::Kind::too_large};
        }
        if (const auto carried = classify_carried(function, plan)) {
            return carried;
        }
        find_shapes(function, plan);
        obstacle = find_hazards(function, plan);
        if (!obstacle) {
            plan.gate = find_gate(function, flow, plan);
            break;
        }
        obstacles[function[obstacle->culprit].block] = *obstacle;
    }
    return obstacle;
}

} // namespace

bool Plan::is_mirror(const ir::Function& function, Value store) const {
    return function[store].site != none && std::ranges::any_of(carried, [&](const Carried& value) {
               return function[value.phi].immediate == function[store].site;
           });
}

Plan plan_loop(const ir::Function& function, const ir::Flow& flow, const ir::Loop& loop) {
    Plan plan{.loop = loop};
    plan.obstacle = make_plan(function, flow, plan);
    return plan;
}

} // namespace afterglow::vm::widen
