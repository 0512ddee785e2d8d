// The shape of a function's control flow: its dominators and its loops.
#pragma once

#include "ir/function.hpp"

#include <utility>

namespace afterglow::vm::ir {

/// The blocks from `first` to `last` of Function::order. Some of them may lead only out of it.
struct Loop {
    BlockId preheader = none;
    BlockId header = none;
    BlockId latch = none;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t parent = none;
    std::uint32_t depth = 1;
};

/// A table for Flow::walk. What a block sets in it holds only in the blocks that it dominates.
template <typename Entry>
struct ScopedTable {
    std::vector<Entry> entries;
    std::vector<std::pair<std::uint32_t, Entry>> replaced;

    void set(std::uint32_t index, Entry entry) {
        replaced.emplace_back(index, std::exchange(entries[index], entry));
    }
};

/// Holds until the function's blocks change.
class Flow {
public:
    explicit Flow(const Function& function);

    std::uint32_t position(BlockId block) const { return nodes_[block].position; }
    /// The immediate dominator; `none` for the first block.
    BlockId dominator(BlockId block) const { return nodes_[block].dominator; }
    /// The blocks that one dominates follow it in preorder. An earlier one wraps to a huge
    /// distance.
    bool dominates(BlockId above, BlockId below) const {
        return nodes_[below].entered - nodes_[above].entered < nodes_[above].dominated;
    }

    /// Outer loops come before those inside them.
    const std::vector<Loop>& loops() const { return loops_; }
    /// The innermost loop around a block, or `none`.
    std::uint32_t loop_of(BlockId block) const { return nodes_[block].loop; }
    bool is_header(BlockId block) const {
        return loop_of(block) != none && loops_[loop_of(block)].header == block;
    }
    bool is_innermost(std::uint32_t loop) const {
        return loop + 1 == loops_.size() || loops_[loop + 1].parent != loop;
    }
    /// False for the `none` in which constants are.
    bool contains(const Loop& loop, BlockId block) const {
        return block < nodes_.size() && position(block) - loop.first <= loop.last - loop.first;
    }

    /// Calls `visit` for each block, and then for those that it dominates. A block is visited after
    /// its predecessors, but for the latch of its loop.
    template <typename Entry, typename Visit>
    void walk(ScopedTable<Entry>& table, Visit visit) const {
        std::vector<std::size_t> changes_after(nodes_.size());
        const auto keep_changes = [&](std::size_t count) {
            for (; table.replaced.size() > count; table.replaced.pop_back())
                table.entries[table.replaced.back().first] = table.replaced.back().second;
        };
        for (const BlockId block : preorder_) {
            keep_changes(dominator(block) == none ? 0 : changes_after[dominator(block)]);
            visit(block);
            changes_after[block] = table.replaced.size();
        }
        keep_changes(0);
    }

private:
    struct Node {
        std::uint32_t position = none;
        BlockId dominator = none;
        std::uint32_t entered = 0;   ///< Its place in preorder_.
        std::uint32_t dominated = 1; ///< How many blocks it dominates, with itself.
        std::uint32_t loop = none;
    };

    void find_dominators(const Function& function);
    void find_loops(const Function& function);

    std::vector<Node> nodes_;
    std::vector<BlockId> preorder_;
    std::vector<Loop> loops_;
};

/// The blocks of a loop, in order.
inline std::span<const BlockId> blocks_of(const Function& function, const Loop& loop) {
    return std::span(function.order).subspan(loop.first, loop.last - loop.first + 1);
}

} // namespace afterglow::vm::ir
