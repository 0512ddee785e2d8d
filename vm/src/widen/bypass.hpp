// Jumps over code that no lane needs. Masks alone would give the same result, but would pay for the
// body of every `if` in every group. What such code computes reaches the rest through phis.
#pragma once

#include "widen/group.hpp"

namespace afterglow::vm::widen {

class Bypasses {
public:
    explicit Bypasses(Group& group) : group_(group) {}

    /// What was emitted between `open` and `close`.
    struct Bypass {
        ir::Label skipped;
        Known before;
        Value first_value = none;
        BlockId last = none; ///< The last block of it.
        BlockId join = none;
    };

    /// Emits the test ahead of the block `entry`, and returns the mask that it is to have. That is
    /// `mask`, unless all lanes come or none.
    Value open(Bypass& bypass, BlockId entry, Value mask);
    /// `blocks` are those of the scalar loop that were emitted in between.
    void close(Bypass& bypass, std::span<const BlockId> blocks);

    bool comes_from_bypass(Value value) const { return exports_.contains(value); }
    /// `mask ? chosen : otherwise`, computed inside the bypassed code that `mask` comes from, so
    /// that a group which jumps over it has nothing to do. Returns `none` if that cannot be.
    Value blend_inside(Value mask, Value chosen, Value otherwise);

private:
    /// A phi after a bypass, which is `inner`, or 0 if the code was jumped over.
    struct Export {
        Value inner = none;
        Value first_value = none;
        BlockId last = none;
    };

    /// Whether `value` is in a block, and was emitted no sooner than `first_value`.
    bool is_since(Value first_value, Value value) const;
    /// With `none` for `otherwise`, that is 0.
    Value join(BlockId block, Value inner, Value otherwise);
    void export_blocks(const Bypass& bypass, const Known& inside, std::span<const BlockId> blocks);

    Group& group_;
    std::unordered_map<Value, Export> exports_;
};

} // namespace afterglow::vm::widen
