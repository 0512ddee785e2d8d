// The shape of a function's control flow: its dominators and its loops.
#pragma once

#include "ir/function.hpp"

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

/// Holds until the function's blocks change.
class Flow {
public:
    explicit Flow(const Function& function);

    std::uint32_t position(BlockId block) const { return nodes_[block].position; }
    /// The immediate dominator; `none` for the first block.
    BlockId dominator(BlockId block) const { return nodes_[block].dominator; }
    bool dominates(BlockId above, BlockId below) const {
        return nodes_[below].entered - nodes_[above].entered < nodes_[above].family;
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

    /// Calls `enter` for each block, then walks those that it dominates, then calls `leave`.
    /// A block is entered after its predecessors, but for the latch of its loop.
    template <typename Enter, typename Leave>
    void walk(Enter enter, Leave leave) const {
        std::vector<BlockId> open;
        for (const BlockId block : preorder_) {
            for (; !open.empty() && open.back() != dominator(block); open.pop_back())
                leave(open.back());
            open.push_back(block);
            enter(block);
        }
        for (; !open.empty(); open.pop_back())
            leave(open.back());
    }

private:
    struct Node {
        std::uint32_t position = none;
        BlockId dominator = none;
        std::uint32_t entered = 0; ///< Its place in preorder_.
        std::uint32_t family = 1;  ///< The blocks that it dominates, with itself.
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
