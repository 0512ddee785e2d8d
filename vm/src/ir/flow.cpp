#include "ir/flow.hpp"

namespace afterglow::vm::ir {

Flow::Flow(const Function& function)
    : nodes_(function.blocks.size()), preorder_(function.order.size()) {
    for (std::uint32_t index = 0; index < function.order.size(); ++index)
        nodes_[function.order[index]].position = index;
    find_dominators(function);
    find_loops(function);
}

// Every loop has one entry, so one pass that ignores the jumps back is enough.
void Flow::find_dominators(const Function& function) {
    for (const BlockId block : function.order) {
        const std::vector<BlockId>& predecessors = function.blocks[block].predecessors;
        BlockId common = none;
        // From the last, which keeps a long chain of `else if` linear.
        for (std::size_t index = predecessors.size(); index-- > 0;) {
            BlockId other = predecessors[index];
            if (position(other) >= position(block))
                continue;
            while (common != none && common != other) {
                BlockId& later = position(common) > position(other) ? common : other;
                later = dominator(later);
            }
            common = other;
        }
        nodes_[block].dominator = common;
    }

    for (std::size_t index = function.order.size(); index-- > 1;) {
        const Node& node = nodes_[function.order[index]];
        nodes_[node.dominator].dominated += node.dominated;
    }
    std::vector<std::uint32_t> next_child(nodes_.size());
    for (const BlockId block : function.order) {
        Node& node = nodes_[block];
        if (node.dominator != none) {
            node.entered = next_child[node.dominator];
            next_child[node.dominator] += node.dominated;
        }
        next_child[block] = node.entered + 1;
        preorder_[node.entered] = block;
    }
}

void Flow::find_loops(const Function& function) {
    std::uint32_t current = none;
    for (const BlockId block : function.order) {
        while (current != none && position(block) > loops_[current].last)
            current = loops_[current].parent;
        const std::vector<BlockId>& predecessors = function.blocks[block].predecessors;
        if (predecessors.size() == 2 && position(predecessors[1]) >= position(block)) {
            loops_.push_back({.preheader = predecessors[0],
                              .header = block,
                              .latch = predecessors[1],
                              .first = position(block),
                              .last = position(predecessors[1]),
                              .parent = current,
                              .depth = current == none ? 1 : loops_[current].depth + 1});
            current = static_cast<std::uint32_t>(loops_.size() - 1);
        }
        nodes_[block].loop = current;
    }
}

} // namespace afterglow::vm::ir
