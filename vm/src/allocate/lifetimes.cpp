#include "allocate/lifetimes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace afterglow::vm::allocate {
namespace {

using ir::BlockId;
using ir::Value;

/// A value that is live through more blocks than this is taken to be live to the end, which keeps
/// the work linear in a huge function.
constexpr std::size_t max_traced_blocks = 1000;

struct Use {
    BlockId block = 0;
    std::uint32_t until = 0;
};

template <typename Visit>
void for_each_use(const ir::Function& function, const std::vector<Interval>& blocks,
                  const std::vector<std::uint32_t>& positions, Visit visit) {
    for (const BlockId block : function.order) {
        for (const Value user : function.blocks[block].code) {
            const ir::Instruction& instruction = function[user];
            const std::size_t inputs = instruction.inputs().size();
            for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
                // A call's witnesses are read after it, when it has failed.
                Use use{block, positions[user] + (index < inputs ? 1 : 2)};
                if (instruction.opcode == ir::Opcode::phi) {
                    use.block = function.blocks[block].predecessors[index];
                    use.until = blocks[use.block].to;
                }
                visit(instruction.operands[index], use);
            }
        }
    }
}

} // namespace

bool overlap(const Lifetime& a, const Lifetime& b) {
    for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
        if (x->from < y->to && y->from < x->to)
            return true;
        auto& earlier = x->to <= y->from ? x : y;
        ++earlier;
    }
    return false;
}

void tidy(Lifetime& lifetime) {
    std::ranges::sort(lifetime, {}, &Interval::from);
    std::size_t kept = 0;
    for (const Interval next : lifetime)
        if (kept > 0 && next.from <= lifetime[kept - 1].to)
            lifetime[kept - 1].to = std::max(lifetime[kept - 1].to, next.to);
        else
            lifetime[kept++] = next;
    lifetime.resize(kept);
}

Lifetimes find_lifetimes(const ir::Function& function) {
    Lifetimes result{std::vector<std::uint32_t>(function.values.size()),
                     std::vector<Lifetime>(function.values.size())};
    std::vector<Interval> blocks(function.blocks.size());
    std::uint32_t end = 0;
    for (const BlockId block : function.order) {
        blocks[block].from = end;
        for (const Value value : function.blocks[block].code)
            result.positions[value] = end += 2;
        blocks[block].to = end += 2;
    }

    // The uses of each value stand together, from its entry in `starts`.
    std::vector<std::uint32_t> starts(function.values.size() + 1);
    for_each_use(function, blocks, result.positions, [&](Value value, Use) { ++starts[value]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Use> uses(starts.back());
    for_each_use(function, blocks, result.positions,
                 [&](Value value, Use use) { uses[--starts[value]] = use; });

    std::vector<Value> live_in(function.blocks.size(), ir::none);
    std::vector<Use> waiting;
    Lifetime intervals;
    for (const BlockId home : function.order) {
        for (const Value value : function.blocks[home].code) {
            const ir::Instruction& definition = function[value];
            if (definition.type == ir::Type::nothing)
                continue;
            const bool is_given =
                definition.opcode == ir::Opcode::phi || definition.opcode == ir::Opcode::parameter;
            const std::uint32_t born = is_given ? blocks[home].from : result.positions[value] + 1;
            intervals.assign(1, {born, born + 1});
            waiting.assign(uses.begin() + starts[value], uses.begin() + starts[value + 1]);
            for (std::size_t traced = 0; !waiting.empty();) {
                const Use use = waiting.back();
                waiting.pop_back();
                if (use.block == home) {
                    intervals[0].to = std::max(intervals[0].to, use.until);
                    continue;
                }
                intervals.push_back({blocks[use.block].from, use.until});
                if (std::exchange(live_in[use.block], value) == value)
                    continue;
                if (++traced > max_traced_blocks) {
                    intervals.assign(1, {born, end});
                    break;
                }
                for (const BlockId predecessor : function.blocks[use.block].predecessors)
                    waiting.push_back({predecessor, blocks[predecessor].to});
            }
            tidy(intervals);
            result.of[value] = intervals;
        }
    }
    return result;
}

std::vector<float> estimate_frequencies(const ir::Function& function, const ir::Flow& flow) {
    constexpr float turns = 8;
    constexpr float highest = 1e20F;
    constexpr float lowest = 1e-3F;
    std::vector<float> frequencies(function.blocks.size(), 1);
    for (const BlockId id : std::span(function.order).subspan(1)) {
        const ir::Block& block = function.blocks[id];
        BlockId above = flow.dominator(id);
        for (std::uint32_t loop = flow.loop_of(above);
             loop != ir::none && !flow.contains(flow.loops()[loop], id);
             loop = flow.loops()[loop].parent)
            above = flow.loops()[loop].preheader;
        float frequency = frequencies[above];
        if (flow.is_header(id)) {
            frequency *= turns;
        } else if (block.predecessors.size() > 1) {
            float sum = 0;
            for (const BlockId predecessor : block.predecessors)
                sum += frequencies[predecessor];
            frequency = std::min(frequency, sum);
        } else if (const auto& ways = function.blocks[above].successors; ways.size() == 2) {
            const bool other_is_rare = function.blocks[ways[ways[0] == id ? 1 : 0]].rare;
            frequency *= block.rare ? 0.02F : other_is_rare ? 1 : 0.6F;
        }
        frequencies[id] = std::clamp(frequency, lowest, highest);
    }
    return frequencies;
}

} // namespace afterglow::vm::allocate
