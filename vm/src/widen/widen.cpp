// Builds the loop in which runs of groups take turns with the scalar loop.
#include "widen/widen.hpp"

#include "ir/ssa.hpp"
#include "widen/wide_run.hpp"

#include <algorithm>
#include <utility>

namespace afterglow::vm::widen {
namespace {

/// Exponential backoff: each time that the very first group bails out, the scalar loop is given
/// twice as many turns, up to this many.
constexpr std::int32_t max_scalar_turns = 512;

class LoopWidening {
public:
    LoopWidening(ir::Function& function, const Plan& plan)
        : function_(function), plan_(plan), blocks_{plan.loop.preheader},
          builder_(function, blocks_), done_(function.add_local(Type::integer)),
          backoff_(function.add_local(Type::integer)),
          turns_left_(function.add_local(Type::integer)) {
        for (const Carried& carried : plan.carried)
            locals_[carried.phi] = function.add_local(function[carried.phi].type);
    }

    /// Returns the new blocks that go before the loop's header.
    std::vector<BlockId> emit_wide_loop() {
        reopen(plan_.loop.preheader);
        hand_over(0);
        builder_.set(backoff_, integer(ir::lanes / 2));
        outer_header_ = builder_.begin_loop();
        builder_.set(done_, integer(0));

        ir::Label scalar;
        builder_.set(done_, emit_wide_run(plan_, builder_, locals_, scalar));
        builder_.place(scalar);
        const Value longer = builder_.emit(
            Opcode::min, builder_.emit(Opcode::multiply, builder_.get(backoff_), integer(2)),
            integer(max_scalar_turns));
        const Value backoff = builder_.select(Condition::equal, builder_.get(done_), integer(0),
                                              longer, integer(ir::lanes));
        builder_.set(backoff_, backoff);
        builder_.set(turns_left_, backoff);
        for (const Carried& carried : plan_.carried) {
            const Value current = builder_.get(locals_[carried.phi]);
            function_[carried.phi].operands[0] = current;
        }
        enter_scalar_loop(0);
        return take_blocks();
    }

    /// Returns the new blocks that go after the loop's latch.
    std::vector<BlockId> emit_way_back() {
        blocks_ = {plan_.loop.latch};
        reopen(plan_.loop.latch);
        const Value left = builder_.emit(Opcode::subtract, builder_.get(turns_left_), integer(1));
        builder_.set(turns_left_, left);
        ir::Label back;
        builder_.expect(Condition::not_equal, left, integer(0), back);
        enter_scalar_loop(1);
        builder_.place(back);
        hand_over(1);
        builder_.repeat(outer_header_);
        return take_blocks();
    }

private:
    Value integer(std::int32_t value) { return function_.integer(value); }

    std::vector<BlockId> take_blocks() { return {blocks_.begin() + 1, blocks_.end()}; }

    /// Takes away the block's jump to the header.
    void reopen(BlockId block) {
        function_.blocks[block].code.pop_back();
        function_.blocks[block].successors.clear();
        builder_.begin(block);
    }

    void enter_scalar_loop(std::size_t edge) {
        const BlockId from = builder_.detach();
        function_.append(from, {.opcode = Opcode::jump});
        function_.blocks[from].successors = {plan_.loop.header};
        function_.blocks[plan_.loop.header].predecessors[edge] = from;
    }

    void hand_over(std::size_t edge) {
        for (const Carried& carried : plan_.carried)
            builder_.set(locals_[carried.phi], function_[carried.phi].operands[edge]);
    }

    ir::Function& function_;
    const Plan& plan_;
    std::vector<BlockId> blocks_;
    ir::Builder builder_;
    std::uint32_t done_;    ///< The turns that the wide loop has done since it was entered.
    std::uint32_t backoff_; ///< The turns that the scalar loop was last given.
    std::uint32_t turns_left_;
    Locals locals_;
    BlockId outer_header_ = none;
};

} // namespace

bool widen_loops(const ir::Module& module, ir::Function& function) {
    const ir::Flow flow(function);
    std::unordered_map<BlockId, std::vector<BlockId>> before;
    std::unordered_map<BlockId, std::vector<BlockId>> after;
    const std::vector<Plan> plans = plan_loops(module, function, flow);
    if (std::ranges::all_of(plans, [](const Plan& plan) { return plan.obstacle.has_value(); }))
        return false;
    // An outer loop comes first, and so copies the loops inside it as they were planned.
    for (const Plan& plan : plans) {
        if (plan.obstacle)
            continue;
        LoopWidening widening(function, plan);
        before[plan.loop.header] = widening.emit_wide_loop();
        after[plan.loop.latch] = widening.emit_way_back();
    }
    for (const BlockId block : std::exchange(function.order, {})) {
        const auto add_from = [&](const auto& additions) {
            if (const auto found = additions.find(block); found != additions.end())
                function.order.insert(function.order.end(), found->second.begin(),
                                      found->second.end());
        };
        add_from(before);
        function.order.push_back(block);
        add_from(after);
    }
    ir::build_ssa(function);
    return true;
}

} // namespace afterglow::vm::widen
