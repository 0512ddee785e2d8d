// Which blocks of a loop run wide, and how the lanes divide between them.
#include "widen/plan.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

constexpr std::size_t max_wide_instructions = 2000;
constexpr std::size_t max_inner_loops = 16;
constexpr std::size_t max_phis = 64;
/// Shares any smaller might not add up exactly.
constexpr double least_share = 0x1p-48;

/// A block is scalar too if every likely way on from it is.
void spread_obstacles(const Plan& plan, Obstacles& obstacles) {
    const ir::Function& function = plan.function;
    const std::span<const BlockId> blocks = ir::blocks_of(function, plan.loop);
    for (std::size_t index = blocks.size() - 1; index-- > 0;) {
        const std::vector<BlockId>& ways = function.blocks[blocks[index]].successors;
        const bool all_rare =
            std::ranges::all_of(ways, [&](BlockId way) { return function.blocks[way].rare; });
        std::optional<Obstacle> ahead = Obstacle{Obstacle::Kind::leaves};
        for (const BlockId way : ways) {
            if (!ahead || !plan.flow.contains(plan.loop, way) ||
                (function.blocks[way].rare && !all_rare))
                continue;
            if (!obstacles.contains(way))
                ahead.reset();
            else if (ahead->kind == Obstacle::Kind::leaves)
                ahead = obstacles[way];
        }
        if (ahead)
            obstacles.try_emplace(blocks[index], *ahead);
    }
}

BlockId equivalent_of(const Plan& plan, BlockId block) {
    BlockId above = plan.flow.dominator(block);
    if (plan.is_in_inner_loop(above) && !plan.is_in_inner_loop(block))
        above = plan.inner_loop_of(above)->loop.preheader;
    return plan.blocks.at(above).share == plan.blocks.at(block).share ? above : none;
}

/// The successors of `block` that run wide. Notes the first of any others as the side exit.
std::vector<BlockId> wide_successors(Plan& plan, const Obstacles& obstacles, BlockId block) {
    std::vector<BlockId> ways;
    for (const BlockId way : plan.function.blocks[block].successors) {
        const auto found = obstacles.find(way);
        if (plan.flow.position(way) <= plan.flow.position(block))
            continue;
        if (plan.flow.contains(plan.loop, way) && found == obstacles.end())
            ways.push_back(way);
        else if (block != plan.loop.header && !plan.side_exit)
            plan.side_exit =
                found == obstacles.end() ? Obstacle{Obstacle::Kind::leaves} : found->second;
    }
    return ways;
}

/// Every lane that comes to an inner loop's header goes both into the loop and on past it.
void pass_on_shares(Plan& plan, BlockId block, const std::vector<BlockId>& ways) {
    const WideBlock here = plan.blocks[block];
    const bool splits = !plan.flow.is_header(block);
    const auto is_likely = [&](BlockId way) { return !plan.function.blocks[way].rare; };
    const auto likely = static_cast<double>(splits ? std::ranges::count_if(ways, is_likely) : 1);
    for (const BlockId way : ways) {
        plan.blocks[way].share += here.share / static_cast<double>(splits ? ways.size() : 1);
        plan.blocks[way].likelihood += is_likely(way) ? here.likelihood / likely : 0;
    }
}

InnerLoop inner_loop_at(const Plan& plan, BlockId header) {
    constexpr double max_reserved_turns = 4096;
    InnerLoop inner{plan.flow.loops()[plan.flow.loop_of(header)]};
    const std::optional<Counting> range = find_counting(plan, inner.loop);
    if (range && range->turns && *range->turns <= max_reserved_turns)
        inner.turns = static_cast<std::int32_t>(*range->turns);
    return inner;
}

} // namespace

std::optional<Obstacle> find_paths(Plan& plan, Obstacles& obstacles) {
    spread_obstacles(plan, obstacles);
    for (const BlockId end : {plan.loop.header, plan.loop.latch})
        if (obstacles.contains(end))
            return obstacles[end];

    plan.order.clear();
    plan.values.clear();
    plan.side_exit.reset();
    plan.inner_loops.clear();
    plan.blocks = {{plan.loop.header, {.share = 1, .likelihood = 1}}};
    for (const BlockId block : ir::blocks_of(plan.function, plan.loop)) {
        if (!plan.is_wide(block))
            continue;
        plan.order.push_back(block);
        if (!plan.flow.is_header(block)) {
            plan.blocks[block].equivalent = equivalent_of(plan, block);
        } else if (block != plan.loop.header) {
            if (plan.blocks[block].likelihood == 0)
                return Obstacle{Obstacle::Kind::inner_loop, none, block};
            plan.inner_loops[block] = inner_loop_at(plan, block);
        }
        pass_on_shares(plan, block, wide_successors(plan, obstacles, block));
        std::ranges::copy(plan.function.blocks[block].code, std::back_inserter(plan.values));
        if (plan.values.size() > max_wide_instructions || plan.blocks[block].share < least_share ||
            plan.inner_loops.size() > max_inner_loops ||
            plan.function.phis(block).size() > max_phis)
            return Obstacle{Obstacle::Kind::too_large};
    }
    return plan.is_wide(plan.loop.latch) ? std::nullopt : plan.side_exit;
}

} // namespace afterglow::vm::widen
