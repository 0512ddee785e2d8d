// The moves that stand for phis, and the blocks that need no code at all.
#pragma once

#include "allocate/allocation.hpp"

namespace afterglow::vm::allocate {

struct Move {
    Home to;
    Home from;
    ir::Type type = ir::Type::number;
};

/// Orders moves that are meant to happen at once. Breaks cycles through the cells at `spare`.
std::vector<Move> in_sequence(std::vector<Move> moves, Home spare);

/// A function with its homes, as a backend reads it.
class Placement {
public:
    Placement(const ir::Module& module, const ir::Function& function, const Registers& registers,
              runtime::Workspace& workspace);

    /// A constant's home is a cell.
    Home home(ir::Value value) const;
    std::span<const ir::Value> endangered_by(ir::Value call) const {
        const auto found = allocation_.endangered.find(call);
        return found == allocation_.endangered.end() ? std::span<const ir::Value>() : found->second;
    }
    /// Where the Runtime will find the witnesses of `instruction` if that fails.
    std::vector<runtime::Witness> witnesses_of(const ir::Instruction& instruction) const;
    /// What the jump that ends `block` must do first.
    const std::vector<Move>& moves_after(ir::BlockId block) const { return moves_[block]; }
    /// Where going to `block` leads, past those that only jump on.
    ir::BlockId destination(ir::BlockId block) const { return destinations_[block]; }
    /// The blocks that are their own destinations, in order.
    const std::vector<ir::BlockId>& order() const { return order_; }
    /// Whether `block` has no code but its branch, so that a jump to it may be that branch instead.
    bool only_branches(ir::BlockId block) const;

private:
    bool is_empty(ir::BlockId block) const;

    const ir::Function& function_;
    runtime::Workspace& workspace_;
    Allocation allocation_;
    std::vector<std::vector<Move>> moves_;
    std::vector<ir::BlockId> destinations_;
    std::vector<ir::BlockId> order_;
};

} // namespace afterglow::vm::allocate
