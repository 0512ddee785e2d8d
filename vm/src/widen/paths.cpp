// Which blocks of a loop run wide, and how the lanes divide between them.
#include "widen/plan.hpp"

#include <algorithm>

namespace afterglow::vm::widen {
namespace {

constexpr std::size_t max_wide_instructions = 2000;
constexpr std::size_t max_inner_loops = 16;
constexpr std::size_t max_phis = 64;
/// Shares must add up exactly.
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

class PathFinder {
public:
    PathFinder(Plan& plan, const Obstacles& obstacles) : plan_(plan), obstacles_(obstacles) {}

    std::optional<Obstacle> run() {
        plan_.order.clear();
        plan_.detour.reset();
        plan_.inner_loops.clear();
        plan_.blocks = {{plan_.loop.header, {.share = 1, .likelihood = 1}}};
        std::size_t size = 0;
        for (const BlockId block : ir::blocks_of(plan_.function, plan_.loop)) {
            if (plan_.is_wide(block)) {
                visit(block);
                size += plan_.function.blocks[block].code.size();
                if (size > max_wide_instructions || plan_.blocks[block].share < least_share ||
                    plan_.inner_loops.size() > max_inner_loops ||
                    plan_.function.phis(block).size() > max_phis)
                    return Obstacle{Obstacle::Kind::too_large};
            }
            if (!open_.empty() && block == open_.back().inner->loop.latch) {
                if (const auto obstacle = close_inner_loop())
                    return obstacle;
            }
        }
        return std::nullopt;
    }

private:
    struct Way {
        BlockId from = none;
        BlockId to = none;
        double share = 0;
        double likelihood = 0;
    };
    struct OpenLoop {
        InnerLoop* inner = nullptr;
        std::vector<Way> ways_out;
        std::optional<Obstacle> detour;
    };

    bool stays_inside(BlockId block) const {
        return open_.empty() || plan_.flow.contains(open_.back().inner->loop, block);
    }

    void follow(const Way& way) {
        if (!stays_inside(way.to))
            return open_.back().ways_out.push_back(way);
        plan_.blocks[way.to].share += way.share;
        plan_.blocks[way.to].likelihood += way.likelihood;
    }

    BlockId twin_of(BlockId block) const {
        const ir::Flow& flow = plan_.flow;
        BlockId above = flow.dominator(block);
        while (!flow.contains(flow.loops()[flow.loop_of(above)], block))
            above = flow.loops()[flow.loop_of(above)].preheader;
        return plan_.blocks.at(above).share == plan_.blocks.at(block).share ? above : none;
    }

    /// As for the body of `if (a || b || c)`, whose rival is the way on from a false `c`.
    BlockId rival_of(BlockId block) const {
        const std::vector<ir::Block>& blocks = plan_.function.blocks;
        const BlockId above = plan_.flow.dominator(block);
        BlockId rival = none;
        BlockId last_branch = above;
        for (const BlockId edge : blocks[block].predecessors) {
            const BlockId from = blocks[edge].predecessors[0];
            const std::vector<BlockId>& ways = blocks[from].successors;
            if (!plan_.is_wide(edge) || ways.size() != 2 ||
                plan_.flow.loop_of(from) != plan_.flow.loop_of(block))
                return none;
            if (plan_.flow.position(from) > plan_.flow.position(last_branch)) {
                last_branch = from;
                rival = ways[ways[0] == edge ? 1 : 0];
            }
        }
        const bool is_the_rest = plan_.is_wide(rival) &&
                                 std::ranges::count(blocks[block].predecessors, rival) == 0 &&
                                 plan_.blocks.at(rival).share + plan_.blocks.at(block).share ==
                                     plan_.blocks.at(above).share;
        return is_the_rest && plan_.flow.loop_of(above) == plan_.flow.loop_of(block) ? rival : none;
    }

    std::vector<BlockId> wide_successors(BlockId block) {
        std::vector<BlockId> ways;
        for (const BlockId way : plan_.function.blocks[block].successors) {
            const auto found = obstacles_.find(way);
            if (plan_.flow.position(way) <= plan_.flow.position(block))
                continue;
            if (plan_.flow.contains(plan_.loop, way) && found == obstacles_.end()) {
                ways.push_back(way);
            } else if (block != plan_.loop.header) {
                const Obstacle obstacle =
                    found == obstacles_.end() ? Obstacle{Obstacle::Kind::leaves} : found->second;
                plan_.detour = plan_.detour.value_or(obstacle);
                if (!open_.empty() && !plan_.function.blocks[way].rare)
                    open_.back().detour = obstacle;
            }
        }
        return ways;
    }

    void visit(BlockId block) {
        plan_.order.push_back(block);
        if (!plan_.flow.is_header(block)) {
            plan_.blocks[block].twin = twin_of(block);
            plan_.blocks[block].rival =
                plan_.function.blocks[block].predecessors.size() > 2 ? rival_of(block) : none;
        } else if (block != plan_.loop.header) {
            InnerLoop& inner = plan_.inner_loops[block];
            inner.loop = plan_.flow.loops()[plan_.flow.loop_of(block)];
            open_.push_back({&inner});
        }
        const WideBlock here = plan_.blocks[block];
        const std::vector<BlockId> ways = wide_successors(block);
        const auto is_likely = [&](BlockId way) {
            return !plan_.function.blocks[way].rare && stays_inside(way);
        };
        const auto likely = static_cast<double>(std::ranges::count_if(ways, is_likely));
        for (const BlockId way : ways) {
            follow({block, way, here.share / static_cast<double>(ways.size()),
                    is_likely(way) ? here.likelihood / likely : 0});
        }
    }

    /// All that enters a loop leaves it in the end, so the ways out divide its header's share.
    std::optional<Obstacle> close_inner_loop() {
        const OpenLoop closed = std::move(open_.back());
        open_.pop_back();
        const ir::Loop& loop = closed.inner->loop;
        const WideBlock header = plan_.blocks[loop.header];
        if (!plan_.is_wide(loop.latch) || closed.ways_out.empty() || header.likelihood == 0) {
            Obstacle obstacle = closed.detour.value_or(Obstacle{Obstacle::Kind::inner_loop});
            obstacle.block = loop.header;
            return obstacle;
        }
        double part = 1;
        for (const Way& way : closed.ways_out) {
            part /= &way == &closed.ways_out.back() ? 1 : 2;
            const bool is_jump = plan_.function.blocks[way.from].successors.size() == 1;
            closed.inner->exits.push_back(is_jump ? way.from : way.to);
            closed.inner->diverges |= is_jump || way.from != loop.header;
            follow({way.from, way.to, header.share * part, header.likelihood * part});
        }
        if (header.share * part < least_share)
            return Obstacle{Obstacle::Kind::too_large};
        return std::nullopt;
    }

    Plan& plan_;
    const Obstacles& obstacles_;
    std::vector<OpenLoop> open_;
};

} // namespace

std::optional<Obstacle> find_paths(Plan& plan, Obstacles& obstacles) {
    spread_obstacles(plan, obstacles);
    for (const BlockId end : {plan.loop.header, plan.loop.latch})
        if (obstacles.contains(end))
            return obstacles[end];
    if (const auto obstacle = PathFinder(plan, obstacles).run())
        return obstacle;
    return plan.is_wide(plan.loop.latch) ? std::nullopt : plan.detour;
}

} // namespace afterglow::vm::widen
