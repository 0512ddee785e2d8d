// Finds the Range of each value at each point, by what it is computed from and by the branches and
// checks that lead there.
#pragma once

#include "ir/flow.hpp"
#include "optimize/range.hpp"

#include <functional>

namespace afterglow::vm::optimize {

class RangeAnalysis {
public:
    /// Settles the ranges of the phis of loops.
    RangeAnalysis(const ir::Module& module, const ir::Function& function, const ir::Flow& flow);

    /// Calls `visit` for each instruction, after those that dominate it. It may add values to the
    /// function, but must leave the blocks and the existing values as they are.
    void walk(const std::function<void(ir::Value)>& visit);
    /// During the walk: at the instruction that is being visited.
    Range operator[](ir::Value value) const { return ranges_[value]; }

private:
    void enter(ir::BlockId block, const std::function<void(ir::Value)>& visit);
    void learn(const ir::Instruction& test, bool holds);
    void refine(ir::Value value, const Range& range);
    void pass_on(ir::BlockId from, ir::BlockId to);

    const ir::Module& module_;
    const ir::Function& function_;
    const ir::Flow& flow_;
    ir::ScopedTable<Range> table_;
    std::vector<Range>& ranges_ = table_.entries;
    std::vector<Range> incoming_; ///< For each phi, from the predecessors that have been walked.
    int round_ = 0;
    bool changed_ = !flow_.loops().empty(); ///< The phi of some loop may not have settled yet.
};

} // namespace afterglow::vm::optimize
