// Appends instructions and blocks to a function, folding as it goes.
#pragma once

#include "ir/function.hpp"

namespace afterglow::vm::ir {

/// A place further on that has not been written yet. It lists the blocks that will jump there.
using Label = std::vector<BlockId>;

class Builder {
public:
    /// New blocks are added to `order` as they are begun.
    Builder(Function& function, std::vector<BlockId>& order);

    Function& function() const { return function_; }
    Value integer(std::int32_t value) { return function_.integer(value); }

    /// The block being written, or `none` after a jump, until a label that is used is placed.
    BlockId block() const { return block_; }
    bool reachable() const { return block_ != none; }
    void begin(BlockId block);
    /// Takes away the jump that ends `block`, and goes on writing there.
    void reopen(BlockId block);
    /// Jumps to `block`, in place of the predecessor with this index, which was reopened.
    void reconnect(BlockId block, std::size_t predecessor);

    Value emit(Instruction instruction);
    Value emit(Opcode opcode, Type type, std::vector<Value> operands, std::uint32_t immediate = 0);
    /// The result has the type of the operands.
    Value emit(Opcode opcode, Value a, Value b);
    /// Likewise, where b is the constant with these bits.
    Value by_constant(Opcode opcode, Value a, std::uint32_t bits);
    Value select(Condition condition, Value a, Value b, Value if_true, Value if_false);
    Value get(std::uint32_t local);
    void set(std::uint32_t local, Value value);
    /// Adds a local, and sets it.
    std::uint32_t add_local(Value initial);
    /// Adds a phi to the block `join`, with an operand for each of its predecessors.
    Value phi(BlockId join, std::vector<Value> operands);

    void jump(Label& label);
    void branch(Condition condition, Value a, Value b, Label& if_true, Label& if_false);
    /// Likewise, but leaves the test to be folded later, so that both labels are used.
    void branch_at_run_time(Condition condition, Value a, Value b, Label& if_true, Label& if_false);
    /// Goes on if the condition holds.
    void require(Condition condition, Value a, Value b, Label& otherwise);
    /// Likewise, with branch_at_run_time.
    void require_at_run_time(Condition condition, Value a, Value b, Label& otherwise);
    /// Likewise, and takes it to be rare that the condition fails.
    void expect(Condition condition, Value a, Value b, Label& otherwise);
    /// The value `usual`, unless the code has gone to `label`, where `emit_other` computes another.
    template <typename EmitOther>
    Value or_else(Value usual, Label& label, EmitOther emit_other) {
        Label done;
        jump(done);
        place(label);
        const Value other = emit_other();
        place(done);
        return phi(block_, {usual, other});
    }
    /// Continues here from the current block, and from those that go to `label`, which is emptied.
    void place(Label& label);
    /// Returns the header of a new loop, for `repeat`.
    BlockId begin_loop();
    void repeat(BlockId header);
    void leave(Value result);

    /// The work on the longest path to here, in the budget's units, that is not yet paid for.
    std::int32_t work() const { return function_.blocks[block_].work; }
    void add_work(std::int32_t units) { function_.blocks[block_].work += units; }

private:
    void end_with_jump(BlockId from, BlockId to);

    Function& function_;
    std::vector<BlockId>& order_;
    BlockId block_ = none;
};

} // namespace afterglow::vm::ir
