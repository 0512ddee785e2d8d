// Emits one group of eight turns of a loop, by its Plan.
#pragma once

#include "widen/masks.hpp"
#include "widen/plan.hpp"

#include <map>
#include <set>

namespace afterglow::vm::widen {

class GroupEmitter {
public:
    /// `starts` has, for each phi of the header, its value before the group; for a counter, the
    /// integer in the first lane. A group that is abandoned goes to `abandon`.
    GroupEmitter(const ir::Module& module, ir::Function& function, const ir::Flow& flow,
                 const Plan& plan, ir::Builder& builder, std::unordered_map<Value, Value> starts,
                 ir::Label& abandon);

    /// Emits everything that may abandon the group. It goes to `idle` if it has nothing to commit.
    void attempt(ir::Label& idle);
    /// Emits the stores.
    void commit();
    /// After the attempt: what a sum or tally comes to.
    Value total(const Carried& sum);

private:
    /// The stores to one row of cells, or to one cell.
    struct Pending {
        Value mask = none;
        Value value = none;
        Value start = none;
    };
    using Cells = std::pair<std::uint32_t, Value>; ///< A region, and an index in the scalar loop.

    // group.cpp
    void enter(BlockId block);
    void translate(Value value);
    void branch(Value value);
    Value merge(Value phi);
    Value compute(Value value);
    /// The first lane of what is uniform or linear.
    Value first(Value value);
    Value lanes(Value value);
    Value spread(Value scalar);
    Value row_from(Value start);
    LaneTest test(const ir::Instruction& instruction);
    void require(ir::Condition condition, Value a, Value b);
    void watch_steady_values();

    // memory.cpp
    void check(const ir::Instruction& instruction);
    /// Where an access begins: somewhere safe, even if it is masked off.
    Value start_of(const ir::Instruction& access);
    Value run_start(Value index);
    Value load(Value value);
    void store(Value value);
    void keep_apart(Value store, Value other);

    const ir::Module& module_;
    ir::Function& function_;
    const ir::Flow& flow_;
    const Plan& plan_;
    ir::Builder& builder_;
    ir::Label& abandon_;
    Masks masks_;
    Value lane_numbers_;

    BlockId block_ = none;
    Value mask_ = none; ///< Of that block.
    std::unordered_map<BlockId, Value> block_masks_;
    std::set<Value> usual_masks_; ///< Of the blocks that nearly every turn comes to.
    std::unordered_map<Value, Value> firsts_;
    std::unordered_map<Value, Value> lanes_;
    std::unordered_map<Value, LaneTest> tests_;       ///< Of the selects in sums.
    std::unordered_map<Value, std::uint32_t> proven_; ///< Indexes whose lanes are all below this.
    std::unordered_map<Value, Value> starts_;         ///< For each access.
    std::map<Cells, Value> loaded_;
    std::map<Cells, Pending> stores_;
    std::map<Cells, Value> touches_; ///< With their masks.
    std::vector<std::pair<Value, std::uint32_t>>
        spent_; ///< Masks and amounts, but for the latch's.
};

} // namespace afterglow::vm::widen
