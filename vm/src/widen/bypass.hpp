// Jumps over code that no lane needs. Masks alone would give the same result, but would pay for the
// body of every `if` in every group. What such code computes reaches the rest through phis.
#pragma once

#include "widen/group.hpp"

#include <functional>

namespace afterglow::vm::widen {

class Bypasses {
public:
    explicit Bypasses(Group& group) : group_(group) {}

    /// Emits the test ahead of the block `entry`, whose lanes are `mask`. Then calls `emit_inside`
    /// with the mask that holds there, which returns the blocks of the scalar loop that it emitted.
    void emit(BlockId entry, Value mask,
              const std::function<std::span<const BlockId>(Value mask)>& emit_inside);

    bool comes_from_bypass(Value value) const { return exports_.contains(value); }
    /// `mask ? chosen : otherwise`, computed inside the bypassed code that `mask` comes from, so
    /// that a group which jumps over it has nothing to do. Returns `none` if that cannot be.
    Value blend_inside(Value mask, Value chosen, Value otherwise);

private:
    /// A phi after a bypass, which is `inner`, or 0 if the code was jumped over.
    struct Export {
        Value inner = none;
        Value first_value = none; ///< The first value of that code.
        BlockId last = none;      ///< The last block of that code.
    };

    /// Whether `value` is in a block, and was emitted no sooner than `first_value`.
    bool is_since(Value first_value, Value value) const;
    /// With `none` for `otherwise`, that is 0.
    Value join(BlockId block, Value inner, Value otherwise);
    void export_blocks(Value first_value, BlockId last, const Known& inside,
                       std::span<const BlockId> blocks);

    Group& group_;
    std::unordered_map<Value, Export> exports_;
};

} // namespace afterglow::vm::widen
